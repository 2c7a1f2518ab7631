"""Where the host program made a call, and stopping there for a debugger."""

import os
import pty
import re
import subprocess
import sys

import pytest

import harness
from harness import cldiverge
from recording import Capture

APPLICATION = r"""#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
static cl_command_queue queue;
static cl_kernel kernel;
static inline __attribute__((always_inline)) void run(size_t size) {
    clEnqueueNDRangeKernel(queue, kernel, 1, 0, &size, &size, 0, 0, 0); //call
    puts("queued");
}
/* As at the base of some coroutines, the return address leads nowhere. */
static __attribute__((noinline)) void at_broken_base(void) {
    void *volatile *slot = (void **)__builtin_frame_address(0) + 1;
    void *saved = *slot;
    *slot = (void *)0x1234;
    run(2); //broken
    *slot = saved;
}
int main(int argc, char **argv) {
    const char *source = "kernel void k(global int *a) { *a = 1; }";
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, 0);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, 0);
    cl_context context = clCreateContext(0, 1, &device, 0, 0, 0);
    cl_program program = clCreateProgramWithSource(context, 1, &source, 0, 0);
    clBuildProgram(program, 0, 0, "", 0, 0); //build
    queue = clCreateCommandQueue(context, device, 0, 0);
    kernel = clCreateKernel(program, "k", 0);
    cl_mem buffer = clCreateBuffer(context, 0, 4, 0, 0);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    for (int i = 0; i < 3; i++)
        run(1); //loop
    if (argc > 1)
        at_broken_base();
    clSetKernelArg(kernel, 0, 1, &buffer); //argument
    run(1 << 20); //refused
    int result;
    clEnqueueReadBuffer(queue, buffer, 1, 0, 4, &result, 0, 0, 0);
    return 0;
}
"""

SCRIPT = """import numpy as np
import pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
program = cl.Program(context, "kernel void k(global int *a) {}").build()
buffer = cl.Buffer(context, 0, 4)
def step():
    program.k(queue, (1,), None, buffer)
step()
cl.enqueue_copy(queue, np.empty(1, np.int32), buffer)
"""


def line_of(mark):
    return APPLICATION[:APPLICATION.index(f"//{mark}")].count("\n") + 1


def build(folder, *flags, source=APPLICATION):
    (folder / "app.c").write_text(source)
    harness.run(harness.need_command("cc"), "-O2", *flags, "-o", "app",
                "app.c", "-lOpenCL", cwd=folder)
    return folder / "app"


@pytest.fixture(scope="module")
def application():
    return build(harness.new_folder(), "-g")


def launch_place(capture, number=0):
    return harness.show(capture, number)["launches"][0]["host"]


def test_each_call_has_its_line_even_after_the_program_is_gone(tmp_path):
    path = harness.record(tmp_path / "run.db", build(tmp_path, "-g"))
    (tmp_path / "app").unlink()
    assert launch_place(path)["file"] == str(tmp_path / "app.c")
    assert launch_place(path)["text"] == (
        f"app.c:{line_of('call')} in run, called from app.c:{line_of('loop')}")
    argument, refused = harness.show(path)["failed_calls"]
    assert argument["host"]["line"] == line_of("argument")
    assert refused["host"]["stack"][1]["line"] == line_of("refused")
    assert refused["used_by"] == "clEnqueueReadBuffer"
    assert (f"at app.c:{line_of('argument')} in main (record --break-at "
            "error:1)") in cldiverge("show", path).stdout
    assert Capture(path).column(
        "SELECT line FROM build JOIN frame ON owner = site AND position = 0"
    ) == [line_of("build")]
    cldiverge("check", path)


def test_a_rebuilt_program_gives_no_line(tmp_path):
    path = tmp_path / "run.db"
    harness.run_preloaded(path, build(tmp_path, "-g", "-Wl,--build-id"))
    assert launch_place(path)["line"] == line_of("call")
    build(tmp_path, "-g", "-Wl,--build-id", source="\n\n" + APPLICATION)
    assert re.fullmatch(r"app\+0x\w+", launch_place(path)["text"])


@pytest.mark.long
@pytest.mark.parametrize("flags, expected", [
    ([], r"app\+0x\w+ in main"), (["-s"], r"app\+0x\w+"),
    (["-g", "-no-pie", "-Wl,--build-id=none"], r"app\.c:\d+ in run, .*")])
def test_other_builds_give_what_they_have(tmp_path, flags, expected):
    path = harness.record(tmp_path / "run.db", build(tmp_path, *flags))
    assert re.fullmatch(expected, launch_place(path)["text"])


@pytest.mark.long
def test_a_broken_stack_does_no_harm(tmp_path, application):
    path = harness.record(tmp_path / "run.db", application, "broken")
    assert launch_place(path, 3)["stack"][-1]["line"] == line_of("broken")


@pytest.mark.long
def test_stacks_can_be_left_out_and_are_not_exported(tmp_path, application):
    path = harness.record(tmp_path / "none.db", application,
                          flags=["--no-stacks"])
    assert Capture(path).value("SELECT count(*) FROM frame") == 0
    path = harness.record(tmp_path / "run.db", application)
    cldiverge("export", path, "--format", "capture", "-o", tmp_path / "x.db")
    cldiverge("check", tmp_path / "x.db")
    assert launch_place(tmp_path / "x.db") is None


@pytest.mark.long
def test_a_python_script_has_its_own_lines(tmp_path):
    pytest.importorskip("pyopencl")
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        pytest.skip("the frames of this Python are not read")
    script = tmp_path / "größe.py"
    script.write_text(SCRIPT)
    path = harness.record(tmp_path / "run.db", sys.executable, script,
                          env=harness.for_python(harness.runtime()))
    assert launch_place(path)["text"] == (
        "größe.py:8 in step, called from größe.py:9")
    # PyOpenCL releases the interpreter's lock around a read.
    assert Capture(path).column(
        "SELECT line FROM command JOIN frame ON owner = site "
        "WHERE kind = 'read' AND file = ?", str(script)) == [10]


def test_without_a_debugger_the_application_goes_on(tmp_path, application):
    result = harness.run_recorded(tmp_path / "run.db", application,
                                  flags=["--break-at", "2"])
    assert result.stdout.count("queued") == 4
    assert "at command 2, clEnqueueNDRangeKernel; no debugger" in result.stderr


@pytest.mark.parametrize("value", ["0", "error:0", "launch", "line:3", "2x"])
def test_a_bad_breakpoint_is_refused(tmp_path, value):
    harness.assert_trouble(
        harness.run_recorded(tmp_path / "run.db", "true", status=2,
                             flags=["--break-at", value]), "--break-at")


def gdb():
    if harness.ASAN:
        pytest.skip("gdb does not run with the sanitizer preloaded")
    return [harness.need_command("gdb"), "-nx", "-batch"]


@pytest.mark.long
@pytest.mark.parametrize("value, mark", [
    ("launch:1", "loop"), ("4", "refused"), ("error:1", "argument")])
def test_a_debugger_stops_at_the_call(tmp_path, application, value, mark):
    result = harness.run_recorded(
        tmp_path / "run.db", *gdb(), "-ex", "run", "-ex", "backtrace", "-ex",
        "continue", application, flags=["--break-at", value])
    assert result.stdout.count("received signal SIGTRAP") == 1
    assert re.search(rf"main .* at app.c:{line_of(mark)}\n", result.stdout)
    assert "exited normally" in result.stdout


@pytest.mark.long
def test_at_a_terminal_it_waits_for_a_debugger(tmp_path, application):
    debugger = gdb()
    ours, theirs = pty.openpty()
    with open(ours) as terminal, harness.start(
            harness.CLDIVERGE, "record", "-o", tmp_path / "run.db",
            "--break-at", "4", "--", application, stderr=theirs,
            stdout=subprocess.DEVNULL) as process:
        os.close(theirs)
        words = terminal.readline().partition("waits for: gdb ")[2].split()
        assert words
        shown = harness.run(*debugger, *words, "-ex", "backtrace").stdout
        assert f"app.c:{line_of('refused')}\n" in shown
        assert process.wait(harness.TIME_LIMIT) == 0
