"""A patch must suit every build of its source, and keep its macros."""

import subprocess

import pytest

from explaining import explain
from harness import program, record, replay

SOURCE = """#ifndef REAL
#define REAL float
#endif
#define TWICE(x) exp(2 * x)
kernel void k(global REAL *a)
{
    size_t i = get_global_id(0);
    if (i < 1024 / sizeof(REAL))
        a[i] = %s;
}
"""


@pytest.fixture
def remedy(tmp_path, pocl, intel):
    """That of the first launch, on Intel's runtime. Steps are launcher.c's."""
    def find(value, *steps):
        (tmp_path / "k.cl").write_text(SOURCE % value)
        (tmp_path / "double.cl").write_text(
            "#define REAL double\n" + SOURCE % value)
        record(tmp_path / "run.db", program("launcher"), *steps, on=pocl,
               cwd=tmp_path)
        report = explain(tmp_path / "run.db", "--icd", intel.icd,
                         "--launches", 0, on=pocl)
        return report["findings"][0]["remedy"]
    return find


def test_a_patch_keeps_a_macro_and_holds_for_another_build(remedy, tmp_path,
                                                           pocl):
    found = remedy("OP(i * 0.03f)", "=-DOP=exp", "k.cl", "k", "=-DOP=ceil",
                   "k.cl", "k")
    assert found["verified"]
    subprocess.run(["patch", "-s", tmp_path / "k.cl"], input=found["patch"],
                   text=True, check=True)
    assert "OP((double)" in (tmp_path / "k.cl").read_text()
    replay(tmp_path / "run.db", "--launches", 1, "--source", tmp_path / "k.cl",
           on=pocl)


@pytest.mark.parametrize("other", [("=-DREAL=double", "k.cl"), ("double.cl",)],
                         ids=["by a flag", "by generated text"])
def test_a_patch_that_harms_another_build_is_withdrawn(remedy, other):
    found = remedy("exp((REAL)i * 0.03f)", "k.cl", "k", *other, "k")
    assert not found["verified"] and "patch" not in found
    assert "change the results of launch 1" in found["text"]
    assert "exp((double)" in found["text"]


def test_a_build_without_a_launch_leaves_a_patch_unverified(remedy):
    found = remedy("exp((REAL)i * 0.03f)", "k.cl", "k", "=-DREAL=double",
                   "k.cl")
    assert not found["verified"] and found["patch"]
    assert "-DREAL=double" in found["text"]


def test_no_patch_spells_out_a_macro(remedy):
    found = remedy("TWICE(i * 0.03f)", "k.cl", "k")
    assert "patch" not in found and "replace a macro" in found["text"]


def test_a_barrier_that_another_build_would_not_always_reach(tmp_path):
    (tmp_path / "k.cl").write_text("""kernel void k(global uint *a)
{
    local uint shared[16];
    size_t i = get_local_id(0);
    if (i < ACTIVE) {
        shared[i] = a[get_global_id(0)];
        a[get_global_id(0)] = shared[i ^ STEP];
    } else {
        a[get_global_id(0)] = 0;
    }
}
""")
    capture = record(tmp_path / "run.db", program("launcher"), "@16",
                     "=-DACTIVE=16 -DSTEP=1", "k.cl", "k",
                     "=-DACTIVE=8 -DSTEP=0", "k.cl", "k", cwd=tmp_path,
                     on="oclgrind")
    finding, = explain(capture, on="oclgrind")["findings"]
    assert finding["cause"] == "data-race"
    assert "miss a barrier in launch 1" in finding["remedy"]["text"]
