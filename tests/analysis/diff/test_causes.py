"""A cause that is on record is named, and no race is suspected."""

import pytest

import harness
from diffing import diff, text

SOURCE = """
kernel void shift(global float *out, global const float *in)
{ int i = get_global_id(0); out[i] = in[(i + 1) % 64]; }
kernel void damp(global float *x)
{ int i = get_global_id(0); x[i] = 1 + x[i] * 1e-6f; }
kernel void rank(global float *out) { out[get_global_id(0)] = get_work_dim(); }
#ifdef VARIABLES
global float gain = 1, unrelated[2];
kernel void set(float value) { gain = value; }
kernel void load(global const float *from) { gain = *from; }
kernel void other(float value) { unrelated[1] = value; }
kernel void use(global float *x) { x[get_global_id(0)] *= gain; }
#endif
"""


def first_divergence(folder, steps, flags="", on="pocl"):
    source = folder / "k.cl"
    source.write_text(SOURCE)
    files = [harness.record(folder / f"{side}.db", harness.program("steps"),
                            source, flags, *own.split(), on=on)
             for side, own in enumerate(steps)]
    report = text(*files, status=1)
    assert "race" not in report
    return diff(*files, status=1)["first_divergence"], report


@pytest.mark.parametrize("first, second, culprit", [
    ("run:other:1:1:f1 run:set:1:1:f2", "run:other:1:1:f2 run:set:1:1:f3",
     "launch 1 (set)"),
    ("", "run:set:1:1:f3", "launch 0 of B (set)"),
    ("count:1 run:load:1:1:b1", "floats:1 run:load:1:1:b1", "launch 0 (load)"),
], ids=["argument", "unmatched", "upload"])
def test_a_program_scope_variable(tmp_path, first, second, culprit):
    steps = [f"floats:64 {own} run:use:64:8:b0 read:0"
             for own in (first, second)]
    found, report = first_divergence(tmp_path, steps,
                                     "-cl-std=CL2.0 -DVARIABLES", on="intel")
    assert found["origin"] == "variable"
    assert f"variable gain, which it shares with {culprit}" in report


def test_arguments_that_share_memory_in_one_run(tmp_path):
    steps = [f"count:64 count:64 run:shift:64:8:b0,{source} read:0"
             for source in ("b1", "b0")]
    found, report = first_divergence(tmp_path, steps)
    assert found["origin"] == "arguments"
    assert [(change["what"], change["arg"]) for change in found["changes"]
            ] == [("memory", 1)]
    assert "against the memory of argument 0" in report


def test_arguments_that_share_memory_in_both_runs(tmp_path):
    """Only the second run's launch changes that memory."""
    steps = [f"{data}:64 run:shift:64:64:b0,b0 read:0"
             for data in ("zeros", "count")]
    found, _ = first_divergence(tmp_path, steps)
    assert (found["origin"], found["changes"]) == ("uploaded", [])


def test_the_number_of_dimensions(tmp_path):
    steps = [f"zeros:64 run:rank:{size}:auto:b0 read:0"
             for size in ("64", "64x1")]
    found, _ = first_divergence(tmp_path, steps)
    assert [change["what"] for change in found["changes"]] == ["global-size"]


VIEWS = """
import sys, numpy as np, pyopencl as cl
context = cl.create_some_context(False)
program = cl.Program(context,
    "kernel void k(global float *out, read_only image2d_t in, global int *on)"
    "{ *out = read_imagef(in, (int2)0).x + !on; }").build()
out, flag = (cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR,
                       hostbuf=np.zeros(1, "f")) for _ in range(2))
image = cl.Image(context, cl.mem_flags.COPY_HOST_PTR, cl.ImageFormat(
    cl.channel_order.RGBA, getattr(cl.channel_type, sys.argv[1])),
    shape=(2, 2), hostbuf=np.full(16, 9, "B"))
program.k(cl.CommandQueue(context), (1,), None, out, image,
          flag if sys.argv[2] == "flag" else None).wait()
"""


def test_an_image_format_and_a_null_buffer(tmp_path):
    pytest.importorskip("pyopencl")
    first, signed, null = (
        harness.record(tmp_path / f"{kind}-{flag}.db", harness.PYTHON, "-c",
                       VIEWS, kind, flag, on="pocl")
        for kind, flag in [("UNORM_INT8", "flag"), ("SNORM_INT8", "flag"),
                           ("UNORM_INT8", "null")])
    for other, argument in (signed, 1), (null, 2):
        found = diff(first, other, status=1)["first_divergence"]
        assert found["origin"] == "arguments"
        assert [(change["what"], change["arg"])
                for change in found["changes"]] == [("memory", argument)]
    assert "in format CL_RGBA CL_SNORM_INT8" in text(first, signed, status=1)


def test_an_upload_whose_effect_is_slight(tmp_path):
    steps = [f"{data}:64 run:damp:64:8:b0 read:0"
             for data in ("floats", "zeros")]
    found, _ = first_divergence(tmp_path, steps)
    assert found["origin"] == "uploaded"
