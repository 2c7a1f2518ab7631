"""A cause that is on record is named, and no race is suspected."""

import pytest

import harness
from diffing import diff, text

SOURCE = """
kernel void shift(global float *out, global const float *in)
{ int i = get_global_id(0); out[i] = in[(i + 1) % 64]; }
kernel void damp(global float *x)
{ int i = get_global_id(0); x[i] = 1 + x[i] * 1e-6f; }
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


def test_an_upload_whose_effect_is_slight(tmp_path):
    steps = [f"{data}:64 run:damp:64:8:b0 read:0"
             for data in ("floats", "zeros")]
    found, _ = first_divergence(tmp_path, steps)
    assert found["origin"] == "uploaded"
