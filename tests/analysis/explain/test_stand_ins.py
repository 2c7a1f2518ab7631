"""Launches that a device cannot run as recorded, or that killed their host."""

import importlib.util

import pytest

import harness
from explaining import FOLDER, explain, record_source
from harness import PYTHON, record

pytestmark = [pytest.mark.unsanitized, pytest.mark.long]

IMAGE_APP = '''
import pyopencl as cl
from host import App, uniform
app = App("""kernel void k(read_only image2d_t in, global float4 *out) {
    int x = get_global_id(0);
    out[x] = read_imagef(in, (int2)(x, 1)) * GAIN;
}""", "-DGAIN=1")
form = cl.ImageFormat(cl.channel_order.%s, cl.channel_type.FLOAT)
image = cl.Image(app.context, cl.mem_flags.COPY_HOST_PTR, form, (8, 2),
                 hostbuf=uniform((2, 8)))
out = app.empty(128)
app.run("k", (8,), (8,), image, out)
app.read(out)
'''


def record_image(folder, order):
    if not importlib.util.find_spec("pyopencl"):
        pytest.skip("python3-pyopencl is not installed")
    return record(folder / "run.db", PYTHON, "-c", IMAGE_APP % order,
                  on="oclgrind", env={"PYTHONPATH": FOLDER})


def record_text(folder, text, steps, **options):
    (folder / "k.cl").write_text(text)
    return record_source(folder, folder / "k.cl", steps, **options)


def test_rgba_stands_in_for_a_channel_order(tmp_path, pocl):
    capture = record_image(tmp_path, "INTENSITY")
    options = capture, "--icd", pocl.icd
    report = explain(*options, on="oclgrind", status=0)
    assert report["summary"]["compared"] == 1
    report = explain(*options, "--flags", "-DGAIN=2", on="oclgrind")
    assert report["findings"][0]["cause"] == "build-flag"


def test_a_device_chooses_a_size_that_the_kernel_cannot_tell(tmp_path, pocl):
    capture = record_text(
        tmp_path, "kernel void k(global float *a) { a[get_global_id(0)]++; }",
        "floats:2048 run:k:2048:2048:b0 read:0", on=pocl)
    report = explain(capture, on="oclgrind", status=0)
    assert report["summary"]["compared"] == 1
    assert any("work-group size 2048" in note for note in report["notes"])


def test_another_device_is_no_pass_for_the_one_that_lacks_a_size(
        tmp_path, pocl):
    capture = record_text(
        tmp_path, "kernel void k(global int *a) "
        "{ a[get_global_id(0)] = get_local_id(0); }",
        "zeros:2048 run:k:2048:2048:b0 read:0", on="intel")
    report = explain(capture, "--icd", harness.runtime("oclgrind").icd,
                     on=pocl, status=2)
    assert not report["findings"] and report["summary"]["examined"] == 1
    assert any("examined on PoCL" in note for note in report["notes"])


@pytest.mark.parametrize("other", ["pocl", "oclgrind"])
def test_the_launch_that_killed_the_application(tmp_path, pocl, other):
    capture = record_text(tmp_path, """kernel void k(global int *a) {
        a[get_global_id(0) + ((size_t)a[0] << 40)] = 1;
    }""", "whole:64 run:k:64:64:b0 read:0", on=pocl, flags=["--sync"],
                          status=None)
    report = explain(capture, "--icd", harness.runtime(other).icd, on=pocl)
    finding = report["findings"][0]
    assert (finding["cause"], finding["line"]) == ("out-of-bounds", 2)
    assert finding["grade"] != "latent"
