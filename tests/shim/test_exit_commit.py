"""Processes that end without their exit handlers."""

import pytest

import harness
from harness import PYTHON
from recording import Capture

ON = {"on": "oclgrind"}
# It never waits for a result, which would commit the capture.
PRELUDE = """
import ctypes, multiprocessing, os, signal, subprocess, sys
import pyopencl as cl

def work(_=None):
    context = cl.create_some_context(False)
    queue = cl.CommandQueue(context)
    step = cl.Program(context, "kernel void step(global int *a)"
                      "{ a[get_global_id(0)] += 1; }").build().step
    data = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=bytes(16))
    for _ in range(5):
        step(queue, (4,), None, data)
"""


def recorded(tmp_path, script, status=0):
    harness.run_recorded(tmp_path / "run.db", PYTHON, "-c", PRELUDE + script,
                         status=status, **ON)
    return tmp_path / "run.db"


@pytest.mark.parametrize("script, launches", [
    ("work(); os._exit(0)", 5),
    ("work(); ctypes.CDLL(None).quick_exit(0)", 5),
    ("work(); os.execvp('true', ['true'])", 5),
    ("work(); subprocess.run('true'); work(); os._exit(0)", 10),
    ("with multiprocessing.get_context('fork').Pool(2) as pool:\n"
     "    pool.map(work, range(4))", 20),
], ids=["_exit", "quick_exit", "exec", "vfork", "pool"])
def test_a_healthy_ending_loses_nothing(tmp_path, script, launches):
    harness.assert_identical(
        harness.replay(recorded(tmp_path, script), **ON), launches)


@pytest.mark.parametrize("survival", [
    "try: os.execv('/absent', ['absent'])\nexcept OSError: pass",
    "signal.signal(signal.SIGTERM, signal.SIG_IGN)\n"
    "subprocess.run(['sh', '-c', 'kill $PPID'])",
], ids=["failed-exec", "ignored-signal"])
def test_a_process_that_goes_on_and_is_killed_is_incomplete(
        tmp_path, survival):
    path = recorded(
        tmp_path, f"work()\n{survival}\nwork(); os.kill(os.getpid(), 9)", 137)
    capture = Capture(path, "oclgrind")
    assert len(capture.launches()) >= 5 and not capture.complete()


def test_a_file_on_standard_input_is_left_alone(tmp_path):
    path = tmp_path / "input"
    path.write_text("data" * 100)
    with open(path) as stdin:
        harness.run_recorded(tmp_path / "run.db", harness.program("lifecycle"),
                             "plain", 1, stdin=stdin, **ON)
    assert path.read_text() == "data" * 100
