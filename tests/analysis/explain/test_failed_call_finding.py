"""The cause failed-call, and applications that fail a call and recover."""

import pytest

import harness
from explaining import explain

pytestmark = pytest.mark.long

KERNELS = """
kernel void scale(global float *a, int n) {
    int i = get_global_id(0);
    if (i < n) a[i] *= 2;
}
kernel void scale_slowly(global float *a, int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        a[i] += a[i];
}
kernel void offset(global float *a, int n) {
    int i = get_global_id(0);
    if (i < n) a[i] += 5;
}
kernel void copy(global float *out, global const float *in, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = in[i];
}
kernel void staged(global float *a, global float *scratch) {
    int i = get_global_id(0);
    scratch[i] = a[i] + 1;
    a[i] = scratch[i] * 3;
}
kernel void reverse(global float *out, global const float *in) {
    out[get_global_id(0)] = in[get_local_size(0) - 1 - get_local_id(0)];
}
kernel void plane(global float *a) {
    a[get_global_id(1) * get_global_size(0) + get_global_id(0)] += 1;
}
"""
SCRIPT = f'''
import contextlib
import numpy as np
import pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
program = cl.Program(context, """{KERNELS}""").build()
size = 2 * context.devices[0].max_work_group_size
n, data = np.int32(size), np.arange(size, dtype=np.float32)
def new(values=data):
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
a, b = new(), new(data * 0)
def run(name, items, group, *arguments):
    with contextlib.suppress(cl.Error):
        getattr(program, name)(queue, np.atleast_1d(items).tolist(),
                               np.atleast_1d(group).tolist(), *arguments)
def read(buffer):
    cl.enqueue_copy(queue, np.empty_like(data), buffer)
def mapped(buffer, count=size):
    flags = cl.map_flags.READ | cl.map_flags.WRITE
    return cl.enqueue_map_buffer(queue, buffer, flags, 0, count, "f4")[0]
'''


def record_steps(folder, steps, **options):
    pytest.importorskip("pyopencl")
    script = folder / "app.py"
    script.write_text(SCRIPT + steps)
    return harness.record(folder / "run.db", harness.PYTHON, script,
                          env=harness.for_python(harness.runtime()), **options)


def only_finding(capture):
    finding, = explain(capture)["findings"]
    assert finding["cause"] == "failed-call"
    return finding


@pytest.mark.parametrize("steps, grade, remedy, verified", [
    ("run('scale', size, size, a, n); read(a)",
     "proven", "work-groups of 256", True),
    ("run('scale', size, size, a, n); run('offset', size, 64, a, n); read(a)",
     "likely", "work-groups of 256", True),
    ("run('scale', size - 2, 64, a, n - np.int32(2)); read(a)",
     "proven", "Round the global size up to", True),
    ("run('plane', (128, size // 128), (128, size // 128), a); read(a)",
     "proven", "work-groups of 16x16", True),
    ("run('reverse', size, size, b, a); read(b)",
     "proven", "depends on the size", False),
    ("run('scale', size, size, b, n); read(b)",
     "latent", "work-groups of 256", True),
    ("run('scale', size, size, a, n); read(a);"
     "cl.enqueue_copy(queue, a, data + 7)",
     "likely", "work-groups of 256", True),
    ("run('reverse', size, size, b, a); mapped(b).base.release();"
     "queue.finish()",
     "proven", "depends on the size", False),
], ids=["alone", "next-stage", "uneven", "plane", "one-group", "no-effect",
        "next-input", "only-mapped"])
def test_a_refused_launch_is_tried(tmp_path, steps, grade, remedy, verified):
    finding = only_finding(record_steps(tmp_path, steps))
    assert finding["grade"] == grade
    assert remedy in finding["remedy"]["text"]
    assert finding["remedy"]["verified"] == verified
    assert finding["launch"] is None and finding["kernel"] in steps


def test_a_light_capture_has_the_finding_too(tmp_path):
    capture = record_steps(
        tmp_path, "run('copy', size, 64, b, a, n);"
        "run('scale', size, size, b, n); read(b)", flags=["--light"])
    harness.cldiverge("check", capture)
    assert only_finding(capture)["kernel"] == "scale"


@pytest.mark.parametrize("steps", [
    "run('scale', size, size, a, n); run('scale', size, 64, a, n); read(a)",
    "run('scale', size, size, a, n); run('scale_slowly', 64, 64, a, n);"
    "read(a)",
    "run('staged', size, size, a, b); run('staged', size, 64, a, new());"
    "read(a)",
    "run('copy', size, size, b, a, n); cl.enqueue_copy(queue, b, data);"
    "run('scale', size, 64, b, n); read(b)",
    "with contextlib.suppress(cl.Error):\n"
    "    cl.enqueue_copy(queue, b, a, byte_count=8 * size)\n"
    "run('copy', size, 64, b, a, n); read(b)",
    "run('scale', size, 64, a, n); read(a)\n"
    "with contextlib.suppress(cl.Error):\n"
    "    cl.Program(context, 'optional feature').build()",
    "run('copy', size, size, b, a, n); read(b);"
    "cl.enqueue_copy(queue, b, data); run('scale', size, 64, b, n); read(b)",
    "run('copy', size, size, b, a, n); view = mapped(b); view[:] = data;"
    "view.base.release(); run('scale', size, 64, b, n); read(b)",
    "run('scale', size, 64, a, n); run('copy', size, size, b, a, n); read(a)",
    "run('scale', size, 64, a, n)\n"
    "with contextlib.suppress(cl.Error):\n"
    "    mapped(a, 2 * size)\n"
    "read(a)",
    "bad = cl._cl._Program(context, 'optional feature')\n"
    "with contextlib.suppress(cl.Error):\n"
    "    bad._build(b'')\n"
    "with contextlib.suppress(cl.Error):\n"
    "    cl.Kernel(bad, 'fast')\n"
    "run('scale', size, 64, a, n); read(a)",
], ids=["smaller-group", "other-kernel", "new-scratch", "on-the-host",
        "copy-by-kernel", "unused-build", "read-then-upload", "through-a-map",
        "input-to-the-host", "read-for-map", "kernel-is-checked"])
def test_a_recovery_is_no_finding(tmp_path, steps):
    report = explain(record_steps(tmp_path, steps), status=0)
    assert report["failed_calls"] and not report["findings"]


def test_doing_all_on_the_host_is_no_finding(tmp_path):
    capture = record_steps(tmp_path, "run('copy', size, size, b, a, n)")
    report = explain(capture, status=2)
    assert report["failed_calls"] and not report["findings"]


def test_a_failure_that_ends_the_application_is_a_finding(tmp_path):
    capture = record_steps(
        tmp_path, "program.scale(queue, (size,), (size,), a, n)", status=1)
    assert only_finding(capture)["grade"] == "likely"


@pytest.mark.parametrize("scenario, says, remedy", [
    ("argument-size", "the value that the argument had before", "own type"),
    ("unset-argument", "argument 1 (n) is not set", "every argument"),
    ("long-write", "1024 bytes at offset 4", "within the buffer"),
    ("long-read", "never got that data", "within the buffer"),
    ("null-buffer", "a NULL handle", "Split the buffer"),
    ("bad-build", "undeclared identifier 'nowhere'", "build log"),
    ("many", "the buffer has 1024", "within the buffer"),
])
def test_a_failure_is_one_finding(tmp_path, scenario, says, remedy):
    capture = harness.record_scenario(tmp_path, "errors", scenario)
    finding = only_finding(capture)
    assert says in finding["verdict"]
    assert remedy in finding["remedy"]["text"]
    assert finding["host"]["module"].endswith("/errors")
    assert f"--break-at {finding['break_at']}" in harness.cldiverge(
        "explain", capture, status=1).stdout
