"""What `replay` says of a difference, against NumPy on two real runs."""

import numpy as np
import pytest

from harness import assert_trouble, cldiverge, replay
from kernels import record_kernel, run_kernel

OTHER = ("--add-flags", "-DOTHER")
QUOTIENTS = """
typedef float real;
kernel void k(global real *x) {
    size_t i = get_global_id(0);
#ifdef OTHER
    x[i] = x[i] * (1 / 7.0f);
#else
    x[i] = x[i] / 7.0f;
#endif
}"""
X = np.arange(1, 20001, dtype=np.float32)

BODIES = """
typedef struct { char tag; float3 at; int hits; } body;
kernel void k(global body *bodies, global uchar *plane) {
    global float *reals = (global float *)plane;
#ifdef OTHER
    bodies[2].at.y = 13.5f;
    bodies[3].at.z = NAN;
    reals[1] = 0x1.000002p0f;
    plane[10] = 1;
#endif
}"""
BODY = np.dtype({"names": ["tag", "at", "hits"], "offsets": [0, 16, 32],
                 "formats": ["i1", "3f4", "i4"], "itemsize": 48})


@pytest.fixture(scope="module")
def quotients(tmp_path_factory):
    return record_kernel(tmp_path_factory.mktemp("quotients"), QUOTIENTS, X)


@pytest.fixture(scope="module")
def bodies(tmp_path_factory):
    values = np.zeros(4, BODY)
    values["at"] = 10
    plane = np.ones(3, np.float32).view(np.uint8)[:11]
    return record_kernel(tmp_path_factory.mktemp("bodies"), BODIES, values,
                         plane, items=1)


def test_measures_equal_those_of_two_real_runs(tmp_path, quotients):
    ours = run_kernel(tmp_path, QUOTIENTS, X)
    other = run_kernel(tmp_path, QUOTIENTS, X, options="-DOTHER")
    ulp = np.abs(ours.view(np.int32) - other.view(np.int32))
    error = np.abs(ours.astype(float) - other)

    found = replay(quotients, *OTHER, status=1)["first_divergence"]
    assert (found["arg"], found["name"], found["type"]) == (0, "x", "float")
    assert found["elements"] == len(X)
    assert found["differing"] == np.count_nonzero(ulp) > 0
    assert found["first_index"] == np.flatnonzero(ulp)[0]
    assert found["max_ulp"] == ulp.max()
    assert found["max_abs"] == error.max()
    assert found["max_rel"] == (error / ours).max()
    assert found["max_of_peak"] == error.max() / ours.max()
    assert found["worst"]["other"] == other[error.argmax()]
    assert found["ulp_histogram"][1]["count"] == np.count_nonzero(ulp == 1)
    assert "rounding" in found["severity"]


@pytest.mark.parametrize("options, verdict", [
    (["--ulp", "4"], "close"),
    (["--ulp", "0"], "diverged"),
    (["--rel", "1e-6"], "close"),
    (["--abs", "1e-9"], "diverged"),
    (["--abs", "1e-9", "--ulp", "4"], "close"),
    (["--ulp", "4", "--type", "k:x=int"], "diverged"),
])
def test_tolerances(quotients, options, verdict):
    report = replay(quotients, *OTHER, *options,
                    status=int(verdict == "diverged"))
    assert report["launches"][0]["verdict"] == verdict


def test_members_guesses_and_tails_are_spelled_out(bodies):
    text = cldiverge("replay", bodies, *OTHER, status=1).stdout
    assert "argument 0 (bodies, body): 1 new NaN" in text
    assert ("[2].at.y  recorded 10 (0x41200000)  replayed 13.5 (0x41580000)"
            in text)
    assert "35% of the peak" in text
    assert "argument 1 (plane, float, guessed)" in text


def test_a_short_tail_passes_no_tolerance(bodies):
    report = replay(bodies, *OTHER, "--abs", "100", "--type", "k:plane=float",
                    status=1)
    plane = report["launches"][0]["differences"][1]
    assert (plane["elements"], plane["differing"]) == (3, 2)
    assert (plane["beyond_tolerance"], plane["verdict"]) == (1, "diverged")


def test_garbage_that_was_never_written_is_no_peak(tmp_path):
    capture = record_kernel(tmp_path, """kernel void k(global float *out) {
        out[0] = 2;
        out[1] = VALUE; }""", np.float32([0, 0, 3e23]), options="-DVALUE=1")
    found = replay(capture, "--flags", "-DVALUE=1.5f",
                   status=1)["first_divergence"]
    assert (found["peak"], found["max_of_peak"]) == (2, 0.25)


@pytest.mark.parametrize("option, value, word", [
    ("--ulp", "-1", "whole number"),
    ("--rel", "nan", "1e-6"),
    ("--abs", "0,5", "0,5"),
    ("--type", "float", "KERNEL:ARG=TYPE"),
    ("--type", "k:0=float5", "float5"),
    ("--type", "k:y=float", "matches no"),
    ("--type", "other:0=float", "matches no"),
    ("--expect", "0=", "ARG=FILE"),
    ("--expect", "0=missing.npy", "missing.npy"),
])
def test_bad_options(quotients, option, value, word):
    result = cldiverge("replay", quotients, option, value, status=2)
    assert_trouble(result, word)
    assert not result.stdout


def test_a_parameter_may_be_named_like_a_built_in_function(tmp_path):
    capture = record_kernel(tmp_path, """typedef float real;
        kernel void k(global real *length, int step) { *length = VALUE; }""",
                            np.float32([0]), np.int32(1),
                            options="-DVALUE=1 -cl-kernel-arg-info")
    change = ("--flags", "-DVALUE=2")
    found = replay(capture, *change, status=1)["first_divergence"]
    assert (found["name"], found["type"]) == ("length", "float")
    assert found["type_from"] == "source"
    report = replay(capture, *change, "--type", "k:length=int", status=1)
    assert report["first_divergence"]["type"] == "int"


def test_pixels_that_are_moved_as_integers_stay_pixels(tmp_path):
    pixels = np.random.RandomState(1).randint(0, 256, 256).astype(np.uint8)
    capture = record_kernel(tmp_path, """
        kernel void k(global uchar *pixels, global uchar *counts) {
            *(global int *)pixels = *(global int *)counts = VALUE; }""",
                            pixels, np.arange(-32, 32, dtype=np.int32),
                            options="-DVALUE=1", items=1)
    report = replay(capture, "--flags", "-DVALUE=2", status=1)
    assert {found["name"]: found["type"]
            for found in report["launches"][0]["differences"]} == {
                "pixels": "uchar", "counts": "int"}
