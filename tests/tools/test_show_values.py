"""`show` names the launch of the first NaN, and where a peak blows up."""

import numpy as np
import pytest

from harness import cldiverge, program, record, show
from kernels import record_kernel

SOURCE = """
#define I get_global_id(0)
#define FAR INFINITY
typedef struct { int id; float3 at; double weight; } body;
float far(void) { return FAR; }
kernel void drain(global float *x) { x[I] -= 0.2f; }
kernel void root(global float *y, global const float *x) { y[I] = sqrt(x[I]); }
kernel void invert(global float *y, global const float *x) { y[I] = 1 / x[I]; }
kernel void bound(global float *y, global const float *x)
{ y[I] = fmin(x[I], 9); }
kernel void mark(global float *y, global const float *x)
{ y[I] = x[I] > 1 ? x[I] : far(); }
kernel void set(global float *y, float value) { y[I] = value; }
kernel void index(global float *y) { y[I] = as_float((int)I - 100); }
kernel void scale(global float *x, float by) { x[I] *= by; }
kernel void weigh(global body *b) { if (I == 2) b[I].weight = log(0.0 * I); }
kernel void pack(global half *h, global const float *x)
{ vstore_half(I == 5 ? x[I] * 1e6f : 1, I, h); }
"""


def steps(folder, words, **options):
    (folder / "k.cl").write_text(SOURCE)
    return record(folder / "run.db", program("steps"), folder / "k.cl", "",
                  *words.split(), **options)


@pytest.mark.parametrize("words, wanted", [
    ("floats:64 empty:64" + " run:drain:64:auto:b0 run:root:64:auto:b1,b0" * 5
     + " copy:1:0 read:0", {"launch": 5, "name": "y", "infinities": 0}),
    ("zeros:256 run:weigh:4:auto:b0 read:0",
     {"launch": 0, "infinities": 1, "element": 2}),
    ("zeros:32 floats:64 run:pack:64:auto:b0,b1 read:0",
     {"kernel": "pack", "infinities": 1, "element": 5}),
], ids=["later", "struct", "half"])
def test_first_launch_is_named(tmp_path, words, wanted):
    capture = steps(tmp_path, words)
    found = show(capture)["non_finite"]
    assert found.items() >= wanted.items() and found["read"]
    assert f"launch {found['launch']} ({found['kernel']}) makes" \
        in cldiverge("show", capture).stdout


def test_markers_and_absorbed_values_are_not_named(tmp_path):
    capture = steps(tmp_path, """
        zeros:64 floats:64 zeros:64 zeros:64
        run:invert:64:auto:b2,b0 run:bound:64:auto:b3,b2 read:3
        run:mark:64:auto:b3,b2 run:mark:64:auto:b3,b1 read:3
        run:set:64:auto:b3,fnan run:root:64:auto:b1,b3 read:1
        run:index:64:auto:b0 read:0""")
    assert show(capture)["non_finite"] is None
    assert "Values" not in cldiverge("show", capture).stdout


def test_probe_of_the_device_is_not_named(tmp_path):
    capture = steps(tmp_path, "zeros:64 zeros:64 floats:64 "
                    "run:invert:64:auto:b1,b0 read:1"
                    + " run:scale:64:auto:b2,f-1" * 10)
    assert show(capture)["non_finite"] is None


def test_blow_up_starts_where_growth_does(tmp_path):
    calm = " run:scale:64:auto:b0,f-1" * 20
    assert show(steps(tmp_path, "floats:64" + calm))["blow_up"] is None
    (tmp_path / "run.db").unlink()
    found = show(steps(tmp_path, "floats:64" + calm
                       + " run:scale:64:auto:b0,f30" * 30 + " read:0"))
    assert found["blow_up"]["launch"] == 20
    assert found["non_finite"]["launch"] == 45


def test_light_capture_says_what_was_not_scanned(tmp_path):
    capture = steps(tmp_path, "floats:64 run:drain:64:auto:b0",
                    flags=["--light"])
    assert show(capture)["not_scanned"]["not_stored"] == 1
    assert "not scanned" in cldiverge("show", capture).stdout


def test_uploaded_nan_is_not_named(tmp_path):
    capture = record_kernel(
        tmp_path, "kernel void k(global float *y, global const float *x)"
        "{ y[get_global_id(0)] = 2 * x[get_global_id(0)]; }",
        np.zeros(4, np.float32), np.array([1, np.nan, 3, 4], np.float32))
    assert show(capture)["non_finite"] is None
