"""explain where the recording device or Oclgrind is not installed."""

import os

import pytest

from explaining import Case, explain, miss, record_case, record_source
from harness import cldiverge

pytestmark = [pytest.mark.long, pytest.mark.unsanitized]

STEPS = "empty:256 floats:256 run:k:256:64:b0,b1 read:0"
PORTABLE = """\
#ifndef SPACE
#define SPACE __local
#endif
#if defined(cl_amd_fp64) || defined(__SOME_COMPILER__)
#define UNUSED
#endif
kernel void k(global float *out, global const float *in)
{
    out[get_global_id(0)] = native_sin(in[get_global_id(0)]);
}
"""
LARGE_ELEMENT = """\
typedef struct { int words[10]; } state;
kernel void k(global state *out)
{
    out[0].words[9] = 1;
}
"""


def hiding_oclgrind(folder):
    """The library is sought near the first program, and this one is empty."""
    for path in folder / "bin/oclgrind", folder / "lib/liboclgrind-rt-icd.so":
        path.parent.mkdir()
        path.touch()
    return {"PATH": f"{folder}/bin:{os.environ['PATH']}"}


def text_for(folder, source, steps, recorded, on):
    (folder / "k.cl").write_text(source)
    capture = record_source(folder, folder / "k.cl", steps, on=recorded)
    output = cldiverge("explain", capture, on=on, status=1).stdout
    return " ".join(output.split())


@pytest.mark.parametrize("name", ["unset_accumulator", "unset_flag_bits",
                                  "unset_second_pass", "bounds_stencil"])
def test_cause_and_line_need_no_oclgrind(tmp_path, pocl, name):
    case = Case(name, "pocl")
    report = explain(record_case(tmp_path, case), on=pocl,
                     env=hiding_oclgrind(tmp_path))
    assert "Oclgrind is not installed" in str(report)
    assert miss(case, report) is None, report


def test_places_tell_of_the_order(tmp_path, oclgrind, intel):
    case = Case("order_turns_in_loop", "oclgrind")
    report = explain(record_case(tmp_path, case), on=intel,
                     env=hiding_oclgrind(tmp_path))
    assert miss(case, report) is None, report
    assert report["findings"][0]["guess"]


def test_an_explained_launch_has_no_note_on_macros(tmp_path, pocl, intel):
    text = text_for(tmp_path, PORTABLE, STEPS, pocl, intel)
    assert text.startswith("math-accuracy") and "it tests" not in text


def test_a_buffer_smaller_than_its_element(tmp_path, pocl):
    text = text_for(tmp_path, LARGE_ELEMENT, "zeros:8 run:k:1:1:b0 read:0",
                    pocl, pocl)
    assert "element 0, which takes 40 bytes, but there are only 32" in text
