"""Runs cldiverge and the test programs in a clean, time-limited setting.

    def test_scale(tmp_path, oclgrind):
        capture = record(tmp_path / "run.db", program("scale"), 8)
        assert show(capture)["complete"]
        assert_identical(replay(capture))
        report = replay(capture, "--icd", oclgrind.icd, status=1)

Every helper passes its keyword arguments on to run().
"""

import contextlib
import functools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

import runtimes

TESTS = Path(__file__).resolve().parent
SOURCE = TESTS.parent
# A build folder, or a prefix after `make install install-test-programs`.
ROOT = Path(os.environ.get("CLDIVERGE_TEST_DIR", SOURCE / "build")).resolve()
DEFAULT_RUNTIME = os.environ.get("CLDIVERGE_TEST_RUNTIME", "pocl")
PYTHON = sys.executable
TIME_LIMIT = 180
# As in programs/support/support.h.
EXIT_SKIP = 77

INHERITED = ("PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "CUDA_VISIBLE_DEVICES")
SANITIZER_REPORT = re.compile(r"ERROR: \w+Sanitizer|: runtime error: ")
# Tests provoke crashes and expect the signal itself.
ASAN_OPTIONS = ("verify_asan_link_order=0:allocator_may_return_null=1:"
                "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
                "use_sigaltstack=0:alloc_dealloc_mismatch=0:"
                "new_delete_type_mismatch=0:detect_odr_violation=0:"
                "protect_shadow_gap=0:intercept_tls_get_addr=0")


def _locate(*patterns):
    found = (path for pattern in patterns for path in ROOT.glob(pattern))
    return next(found, ROOT / patterns[0])


CLDIVERGE = _locate("cldiverge", "bin/cldiverge")
SHIM = _locate("libcldiverge.so", "lib*/**/libcldiverge.so")


def _asan_runtime():
    needed = subprocess.run(["ldd", CLDIVERGE], capture_output=True, text=True)
    match = re.search(r"libasan\S* => (\S+)", needed.stdout)
    return match and match.group(1)


# The path of ASan's runtime in a sanitized build, else None.
ASAN = _asan_runtime()

# Set by conftest.py: this process's own folder, and one for the whole run.
scratch = None
shared = None
# Where runtimes keep the kernels that they have compiled.
cache = None


@functools.lru_cache(maxsize=None)
def _find_runtime(name):
    return runtimes.find(name, scratch)


def runtime(name=DEFAULT_RUNTIME):
    """The named runtime. Without it a test skips, or fails if it is needed."""
    found = _find_runtime(name)
    if found:
        return found
    reason = (f"no {name} runtime; install it, or set "
              f"{runtimes.variable(name)} to its prefix or .icd file")
    if name == DEFAULT_RUNTIME:
        pytest.fail(reason)
    pytest.skip(reason)


def program(name, folder="tests/programs"):
    """FOLDER/NAME.c as built; a library is named libNAME.so."""
    path = ROOT / folder / name
    assert path.exists(), f"{path} is not built; run `make test-programs`"
    return path


def new_folder():
    """A folder for files that outlive one test."""
    return Path(tempfile.mkdtemp(dir=scratch))


def long(*values):
    """A case of a test that only `make check-long` runs."""
    return pytest.param(*values, marks=pytest.mark.long)


def need_command(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def preload(*libraries):
    """A value for LD_PRELOAD, with the sanitizer's runtime first."""
    return ":".join(str(library) for library in (ASAN, *libraries) if library)


def for_python(on):
    """A runtime can hide if PyOpenCL has loaded an older libstdc++ first."""
    newer = [copy for folder in list(Path(on.library).parents)[:2]
             for copy in folder.glob("libstdc++.so.6")]
    return {"LD_PRELOAD": preload(*newer)}


@functools.lru_cache(maxsize=None)
def _sanitized_library_path():
    """UBSan loads libstdc++ early, and some runtimes need their newer one."""
    found = filter(None, map(_find_runtime, runtimes.LIBRARIES))
    copies = [copy for each in found
              for folder in list(Path(each.library).parents)[:2]
              for copy in folder.glob("libstdc++.so.6.*[0-9]")]
    folder = scratch / "lib"
    folder.mkdir()
    if copies:
        newest = max(copies, key=lambda copy: int(copy.suffix[1:]))
        (folder / "libstdc++.so.6").symlink_to(newest)
    inherited = os.environ.get("LD_LIBRARY_PATH")
    return f"{folder}:{inherited}" if inherited else folder


def environment(on=None, env=None, leaks=False):
    """A clean environment that shows one runtime, a Runtime or a name.

    `env` is added last; a value of None removes a variable.
    """
    if not isinstance(on, runtimes.Runtime):
        on = runtime(on or DEFAULT_RUNTIME)
    result = {name: os.environ.get(name) for name in INHERITED}
    result.update(on.env, HOME=scratch, TMPDIR=scratch, LC_ALL="C.UTF-8",
                  XDG_CACHE_HOME=cache, PYTHONDONTWRITEBYTECODE=1,
                  # It would add a build to each recording on Intel's runtime.
                  CLDIVERGE_NO_PROBE=1)
    if ASAN:
        result.update(
            # Our own programs link it; a driver's linker must not be judged.
            LD_PRELOAD=None if leaks else ASAN,
            LD_LIBRARY_PATH=_sanitized_library_path(),
            ASAN_OPTIONS=f"{ASAN_OPTIONS}:detect_leaks={int(leaks)}",
            LSAN_OPTIONS=f"suppressions={TESTS / 'leaks.supp'}:"
                         "print_suppressions=0",
            UBSAN_OPTIONS="halt_on_error=1:print_stacktrace=1")
    result.update(env or {})
    return {name: str(value) for name, value in result.items()
            if value is not None}


@dataclass
class Result:
    command: list
    # Negative for a signal.
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    def __str__(self):
        return (f"{' '.join(self.command)}\nstatus {self.status}\n"
                f"--- stdout\n{self.stdout[-4000:]}\n"
                f"--- stderr\n{self.stderr[-8000:]}")


@contextlib.contextmanager
def start(*command, on=None, env=None, leaks=False, **popen):
    """Yields a Popen in a process group of its own, killed afterwards."""
    popen = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE,
             "stderr": subprocess.PIPE, "cwd": scratch, **popen}
    with subprocess.Popen([str(word) for word in command],
                          env=environment(on, env, leaks),
                          start_new_session=True, encoding="utf-8",
                          errors="surrogateescape", **popen) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def run(*command, status=0, timeout=TIME_LIMIT, may_skip=False, **options):
    """Runs to the end and checks `status`: one, a tuple, or None for any.

    With `may_skip`, a program that lacks something on the device skips the
    test. `on` and `env` are environment()'s; the rest goes to Popen.
    """
    with start(*command, **options) as process:
        out, err = process.communicate(timeout=timeout)
    result = Result(process.args, process.returncode, out or "", err or "")
    assert not SANITIZER_REPORT.search(result.stderr), str(result)
    if may_skip and result.status == EXIT_SKIP:
        pytest.skip(result.stdout.splitlines()[-1])
    if status is not None:
        allowed = status if isinstance(status, tuple) else (status,)
        assert result.status in allowed, str(result)
    return result


def cldiverge(*arguments, **options):
    # `record` hands its environment to an application, which may leak.
    options.setdefault("leaks", arguments[:1] != ("record",))
    return run(CLDIVERGE, *arguments, **options)


def run_recorded(capture, *command, flags=(), **options):
    """Runs under `cldiverge record FLAGS` and returns the Result."""
    return cldiverge("record", "-o", capture, *flags, "--", *command,
                     **options)


def run_preloaded(capture, *command, env=None, **options):
    """Runs with plain LD_PRELOAD and returns the Result."""
    env = {"LD_PRELOAD": preload(SHIM), "CLDIVERGE_OUTPUT": capture,
           **(env or {})}
    return run(*command, env=env, **options)


def record(capture, *command, **options):
    """As run_recorded(), but returns the capture's path."""
    result = run_recorded(capture, *command, **options)
    assert Path(capture).exists(), str(result)
    return capture


def record_scenario(folder, name, *words, **options):
    """Records one of tests/programs, or skips if the device cannot run it."""
    return record(folder / "run.db", program(name), *words, may_skip=True,
                  **options)


def show(capture, *arguments, **options):
    return cldiverge("show", capture, *arguments, "--json", **options).json


def replay(capture, *arguments, **options):
    return cldiverge("replay", capture, *arguments, "--json", **options).json


def assert_identical(report, launches=None):
    """There were launches (this many, if given), and all were identical."""
    summary = report["summary"]
    assert summary["identical"] == summary["launches"] > 0, report
    assert launches in (None, summary["launches"]), report


def assert_trouble(result, *words):
    """Status 2, and one line on stderr that holds all the words."""
    assert result.status == 2, str(result)
    assert len(result.stderr.splitlines()) == 1, str(result)
    for word in words:
        assert str(word) in result.stderr, str(result)
