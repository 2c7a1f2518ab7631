"""What a finding of `non-finite` says, beyond its cause and line."""

import pytest

from explaining import Case, explain, record_case, record_source

pytestmark = pytest.mark.long

HALF_SUM = """#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half total;
#else
typedef float total;
#endif
kernel void k(global float *out, global const float *in, int count)
{
    total sum = 0;
    for (int j = 0; j < count; j++)
        sum += (total)(900 * in[j]);
    out[get_global_id(0)] = (float)sum / count;
}
"""
UNSTABLE = """
kernel void heat(global float *out, global const float *u, float dt)
{
    int x = get_global_id(0);
    out[x] = u[x] + dt * (u[(x + 1) % 64] + u[(x + 63) % 64] - 2 * u[x]);
}
"""


def record_text(folder, text, steps, on):
    (folder / "k.cl").write_text(text)
    return record_source(folder, folder / "k.cl", steps, on=on)


@pytest.mark.parametrize("flags", [[], ["--light"]], ids=["full", "light"])
def test_operands_and_their_launch(tmp_path, flags):
    capture = record_case(tmp_path, Case("nonfinite_drained_root", "pocl"),
                          flags=flags)
    finding, = explain(capture, on="pocl")["findings"]
    operand, = finding["operation"]["operands"]
    assert (finding["launch"], finding["grade"]) == (4, "proven")
    assert operand["value"] < 0
    assert any("launch 3 (drain)" in text for text in finding["evidence"])
    assert "sqrt(fmax(h[" in finding["remedy"]["patch"]


def test_work_item_is_the_one_whose_value_gets_out(tmp_path):
    capture = record_case(tmp_path, Case("nonfinite_after_absorbed", "pocl"))
    operation = explain(capture, on="pocl")["findings"][0]["operation"]
    assert (operation["work_item"], operation["component"]) == ([77, 0, 0], 1)


def test_absent_device_has_no_operands(tmp_path):
    capture = record_text(tmp_path, HALF_SUM,
                          "empty:8 floats:256 run:k:8:auto:b0,b1,i256 read:0",
                          "intel")
    present = explain(capture, on="intel")["findings"][0]
    assert (present["cause"], present["line"]) == ("non-finite", 11)
    assert "float sum = 0" in present["remedy"]["patch"]
    absent = explain(capture, on="pocl")["findings"][0]
    assert (absent["cause"], absent["line"]) == ("non-finite", 11)
    assert absent["line_guessed"] and "operation" not in absent


def test_blow_up_gets_no_guard(tmp_path):
    calm, long = (f" run:heat:64:auto:b1,b0,f{dt} run:heat:64:auto:b0,b1,f{dt}"
                  for dt in (0.01, 9))
    capture = record_text(tmp_path, UNSTABLE, "floats:64 zeros:64" + calm * 5
                          + long * 15 + " read:0", "pocl")
    finding, = explain(capture, on="pocl")["findings"]
    assert "sets in at launch 10" in finding["remedy"]["text"]
    assert "patch" not in finding["remedy"]
