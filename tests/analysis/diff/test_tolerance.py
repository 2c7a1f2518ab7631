"""What is tolerated at a launch covers its own results, and nothing else."""

import numpy
import pytest

from diffing import column, compare, diff
from harness import long
from kernels import record_kernel

ROUND = "build -DROUND;"
FORK = ("new a 64; new b 64; new c 64; new d 64; write a 1;"
        "run scale 64 b a 2; run scale 64 c a 3;")
# The two halves of e are results of one launch.
HALVES = ("new a 128; new e 128; new d 64; write a 1; part b e 0 64;"
          "part c e 64 64; run scale 128 e a 3;")


def origins(read):
    return {source["origin"] for source in read["sources"]}


@pytest.mark.parametrize("start", [FORK, long(HALVES)],
                         ids=["buffer", "offset"])
def test_a_read_of_other_close_results_differs(start):
    script = start + "copy {} d; read d;"
    compare(script.format("c"), ROUND + script.format("c"), "--ulp", 8,
            status=0)
    report = compare(script.format("b"), ROUND + script.format("c"), "--ulp",
                     8, status=1)
    assert set(column(report, "verdict")) == {"close"}
    assert origins(report["reads"][0]) == {"rerouted"}


@pytest.mark.long
def test_other_padding_does_not_excuse_a_read_of_other_results():
    script = ("new a 64; new b 64; new c 64; new d 64; write a 1; write d 99;"
              "write b {0}; write c {0}; run points 16 b a; run points 16 c d;"
              "read {1};")
    compare(script.format(1, "b"), script.format(2, "b"), status=0)
    report = compare(script.format(1, "b"), script.format(2, "c"), status=1)
    assert "rerouted" in origins(report["reads"][0])


def test_rounding_is_not_blamed_for_the_wrong_buffer():
    script = FORK + "run relay 64 d {}; read d;"
    report = compare(script.format("b"), ROUND + script.format("c"), status=1)
    assert column(report, "origin") == ["born", "born", "rerouted"]
    assert report["large_error"]["launch"] == 2


@pytest.mark.parametrize("given", [long("e"), "f"], ids=["typed", "bytes"])
def test_one_other_value_among_close_ones_is_found_in_a_read(given):
    script = ("new a 64; new e 128; write a 1000; write e 0; part f e 0 64;"
              f"run scale 64 {given} a 3; poke e 30 {{}}; read e;")
    compare(script.format(1e-9), ROUND + script.format(1e-9), "--ulp", 8,
            status=0)
    report = compare(script.format(1e-9), ROUND + script.format(1.00001e-9),
                     "--ulp", 8, status=1)
    assert report["reads"][0]["sources"][0]["origin"] == "uploaded"


def test_integers_in_a_float_array_are_not_close_in_a_read(tmp_path, oclgrind):
    files = []
    for value in "12":
        (tmp_path / value).mkdir()
        files.append(record_kernel(
            tmp_path / value, "kernel void k(global float *a)"
            f"{{ *(global int *)a = {value}; }}", numpy.zeros(4, "f4"),
            items=1, on=oclgrind))
    report = diff(*files, "--ulp", 4, status=1)
    assert [read["verdict"] for read in report["reads"]] == ["diverged"]
