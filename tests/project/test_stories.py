"""The manual's terminal sessions, taken from its pages and run."""

import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

import harness
import pages
from harness import CLDIVERGE, ROOT, SOURCE

EXAMPLES = "docs/examples"
INDEX = SOURCE / "docs/stories/README.md"
UPDATE = bool(os.environ.get("CLDIVERGE_TEST_UPDATE"))
LONG = {"sums-pocl", "growth-pocl"}
PROCESSOR = set(Path("/proc/cpuinfo").read_text().split())
# No answer may depend on how busy the machine is.
PRELUDE = """cldiverge() {
    [ "$1" != explain ] || set -- "$@" --budget 600
    command cldiverge "$@"
}
"""

pytestmark = pytest.mark.unsanitized


def _sessions():
    for page in [SOURCE / "README.md", *sorted(SOURCE.glob("docs/**/*.md"))]:
        needed = {step.runtime for step in pages.steps_of(page.read_text())}
        for runtime in sorted(needed, key=lambda name: (name != "pocl", name)):
            name = f"{page.stem}-{runtime}"
            yield pytest.param((page, runtime), id=name,
                               marks=[pytest.mark.long] * (name in LONG))


def _new_folder():
    return Path(tempfile.mkdtemp(dir=harness.scratch))


@functools.lru_cache(maxsize=None)
def _setting(runtime):
    """The command on the path; PoCL and the runtime, as if installed."""
    vendors = _new_folder()
    for name in "pocl", runtime:
        shutil.copy(harness.runtime(name).icd, vendors)
    return {"OCL_ICD_VENDORS": f"{vendors}/",
            f"{runtime.upper()}_VENDORS": harness.runtime(runtime).icd.parent,
            # What Intel's compiler gets wrong depends on the vector width.
            **({"CL_CONFIG_CPU_TARGET_ARCH": "core-avx2"}
               if runtime == "intel" else {}),
            "PATH": f"{CLDIVERGE.parent}:{os.environ['PATH']}"}


@functools.lru_cache(maxsize=None)
def _workplace(page):
    """The examples as they are after `make`."""
    folder = _new_folder()
    for tree in SOURCE, ROOT:
        shutil.copytree(tree / EXAMPLES, folder, dirs_exist_ok=True)
    return folder


@functools.lru_cache(maxsize=None)
def _follow(page, runtime):
    """The Result of each step for that runtime. PoCL's steps come first."""
    setting = _setting(runtime)
    if runtime != "pocl":
        _follow(page, "pocl")
    return {step: harness.run("sh", "-c", PRELUDE + step.command, on="pocl",
                              env=setting, cwd=_workplace(page), status=None,
                              stderr=subprocess.STDOUT)
            for step in pages.steps_of(page.read_text())
            if step.runtime == runtime}


def _description(device):
    """With AVX2 and FMA, a CPU runtime's digits are the same on any model."""
    is_any_cpu = device["kind"] == "CPU" and {"avx2", "fma"} <= PROCESSOR
    name = device["platform"] if is_any_cpu else device["name"]
    return f"{name}, driver {device['driver']}"


@functools.lru_cache(maxsize=None)
def _unlisted_devices(runtime):
    """Those that are not the ones behind the pages' output."""
    row, = (line for line in INDEX.read_text().splitlines()
            if line.startswith(f"| `{runtime}` |"))
    devices = harness.cldiverge("devices", "--json", on="pocl",
                                env=_setting(runtime)).json["devices"]
    names = [_description(device) for device in devices
             if runtime == "pocl" or device["platform"] != "Oclgrind"]
    return [name for name in names if name not in row]


@pytest.fixture(scope="module", params=list(_sessions()))
def session(request):
    page, runtime = request.param
    if runtime == "pocl":
        harness.runtime("oclgrind")
    return page, runtime, _follow(page, runtime)


def test_each_command_ends_as_shown(session):
    _, _, results = session
    assert results
    for step, result in results.items():
        assert result.status == step.status, str(result)


def test_each_command_prints_what_is_shown(session):
    page, runtime, results = session
    others = _unlisted_devices(runtime)
    if UPDATE:
        pages.update(page, {step: result.stdout
                            for step, result in results.items()})
        assert not others, f"name these in {INDEX}"
        return
    if others:
        pytest.skip(f"the manual's output is not from {'; '.join(others)}")
    if "AuthenticAMD" not in PROCESSOR and any(
            "fast-relaxed-math" in step.command for step in results):
        pytest.skip("fast maths uses approximate instructions, and the manual "
                    "shows AMD's digits")
    for step, result in results.items():
        assert step.shown == pages.updated(step.shown, result.stdout), (
            f"`{step.command}` in {page}; see `make update-manual`")


@pytest.mark.parametrize("shown, printed, new", [
    ("a ... c\n", "a b c\n", "a ... c\n"),
    ("a\n...\nd\n", "a\nb\nc\nd\n", "a\n...\nd\n"),
    ("a\n...\n", "a\n", "a\n...\n"),
    ("a\n", "a\nb\n", "a\nb\n"),
    ("a.c\n", "abc\n", "abc\n"),
    ("a ... d\n", "a b\nc d\n", "a b\nc d\n"),
    ("1\n...\nin ... s\n", "2\nb\nc\nin 3 s\n", "2\n...\nin ... s\n"),
])
def test_only_dots_excuse_a_difference(shown, printed, new):
    assert pages.matches(shown, printed) == (new == shown)
    assert pages.updated(shown, printed) == new
