"""Fixtures for the runtimes, the unit tests' collection and the last line."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

import cmocka  # noqa: E402
import harness  # noqa: E402
import runtimes  # noqa: E402

SHARED = "CLDIVERGE_TEST_SHARED"
# These load LLVM in many processes, which is slow under ASan.
COMPILING = {
    *(f"shim/test_{name}" for name in (
        "buffers", "deferred", "faults", "images", "options", "order",
        "pointers", "processes", "programs", "shortcuts", "wait_limits")),
    "lib/compare/test_comparison",
    "lib/compare/test_guesses",
    "project/test_setup",
    "replay/runner/test_failures",
    "replay/runner/test_side",
    "replay/sequence/test_chain",
    "replay/sequence/test_printf",
    "replay/sequence/test_report",
}


def _is_worker(config):
    return hasattr(config, "workerinput")


def pytest_configure(config):
    # The workers of xdist inherit the variable, and so share a kernel cache.
    if not _is_worker(config):
        os.environ[SHARED] = tempfile.mkdtemp(prefix="cldiverge-tests-")
    harness.shared = Path(os.environ[SHARED])
    harness.scratch = Path(tempfile.mkdtemp(dir=harness.shared))
    harness.cache = Path(os.environ.get("CLDIVERGE_TEST_CACHE",
                                        harness.shared / "cache"))
    harness.cache.mkdir(exist_ok=True)


def pytest_unconfigure(config):
    if _is_worker(config):
        return
    shutil.rmtree(harness.shared, ignore_errors=True)
    stats = config.pluginmanager.get_plugin("terminalreporter").stats

    def count(*outcomes):
        return sum(len(stats.get(outcome, ())) for outcome in outcomes)

    print(f"{count('passed')} passed, {count('failed', 'error')} failed, "
          f"{count('skipped', 'xfailed')} skipped")


def pytest_collect_file(file_path, parent):
    if file_path.match("test_*.c"):
        return cmocka.Program.from_parent(parent, path=file_path)
    return None


def _mostly_waits_for_a_compiler(item):
    names = [item.name, *getattr(item, "fixturenames", ())]
    module = item.path.relative_to(harness.TESTS).with_suffix("").as_posix()
    return (any(slow in name for name in names
                for slow in ("intel", "pocl7", "rusticl"))
            or module in COMPILING and "oclgrind" not in item.name)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in filter(_mostly_waits_for_a_compiler, items):
        item.add_marker("unsanitized")
    for item in items:
        if "pocl7" in item.name:
            item.add_marker("long")


def _runtime_fixture(name):
    return pytest.fixture(scope="session", name=name)(
        lambda: harness.runtime(name))


pocl = _runtime_fixture("pocl")
oclgrind = _runtime_fixture("oclgrind")
intel = _runtime_fixture("intel")
pocl7 = _runtime_fixture("pocl7")
rusticl = _runtime_fixture("rusticl")
nvidia = _runtime_fixture("nvidia")


@pytest.fixture(scope="session")
def default_runtime():
    return harness.runtime()


@pytest.fixture(scope="session", params=runtimes.LIBRARIES)
def any_runtime(request):
    """Repeats a test on every runtime."""
    return harness.runtime(request.param)


@pytest.fixture(scope="session")
def spirv(tmp_path_factory):
    """The kernel with constant 1, by default 4, as its factor."""
    clang = harness.need_command("clang")
    translator = next(filter(None, (shutil.which(f"llvm-spirv{suffix}")
                                    for suffix in ("", *range(-20, -13)))),
                      None) or pytest.skip("llvm-spirv is not installed")
    folder = tmp_path_factory.mktemp("spirv")
    (folder / "a.cl").write_text(
        "int __attribute__((overloadable)) __spirv_SpecConstant(int, int);\n"
        "#define STEP __spirv_SpecConstant(1, 4)\n"
        "kernel void advance(global uint *a) {\n"
        "    a[get_global_id(0)] = a[get_global_id(0)] * STEP + 1;\n}\n")
    harness.run(clang, "-c", "-target", "spir64", "-emit-llvm", "a.cl",
                cwd=folder)
    harness.run(translator, "--spirv-max-version=1.2", "a.bc", cwd=folder)
    return folder / "a.spv"
