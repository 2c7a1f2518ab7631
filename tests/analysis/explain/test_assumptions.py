"""Kernels that count on a size or a macro, against a file or a recording."""

import numpy as np
import pytest

from explaining import explain, record_source

pytestmark = [pytest.mark.long, pytest.mark.unsanitized]

ROW_SUMS = """\
#define GROUP 32
kernel void k(global int *out)
{
    local int part[128];
    int l = get_local_id(0), sum = 0;
    for (int i = l; i < 256; i += GROUP)
        sum += i * get_group_id(0);
    part[l] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 1; l == 0 && i < get_local_size(0); i++)
        sum += part[i];
    if (l == 0)
        out[get_group_id(0)] = sum;
}
"""

VENDOR_BRANCH = """\
kernel void k(global int *out)
{
#ifdef cl_intel_subgroups
    out[get_global_id(0)] = 2 * get_global_id(0);
#else
    out[get_global_id(0)] = 3 * get_global_id(0);
#endif
}
"""

HALF_SUM = """\
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half sum_t;
#else
typedef float sum_t;
#endif
kernel void k(global float *out)
{
    sum_t sum = 0;
    for (int i = 0; i < 4000; i++)
        sum += (sum_t)(get_global_id(0) + 1);
    out[get_global_id(0)] = (float)sum / (get_global_id(0) + 7);
}
"""

THRESHOLD = """\
kernel void k(global int *out)
{
    int count = 0;
    for (int i = 1; i < 200; i++) {
        double x = 0.01 * i + get_global_id(0);
        count += sin(x) * sin(x) + cos(x) * cos(x) < 1;
    }
    out[get_global_id(0)] = count;
}
"""


def recorded(folder, text, sizes, on):
    (folder / "k.cl").write_text(text)
    return record_source(folder, folder / "k.cl",
                         f"empty:4 run:k:{sizes}:b0 read:0", on=on)


def against(folder, capture, values, on):
    np.save(folder / "want.npy", np.asarray(values, np.int32))
    return explain(capture, "--expect", f"0={folder}/want.npy",
                   on=on)["findings"][0]


def test_the_assumed_size_gives_the_file(tmp_path, pocl):
    capture = recorded(tmp_path, ROW_SUMS, "256:64", pocl)
    finding = against(tmp_path, capture, np.arange(4) * sum(range(256)), pocl)
    assert (finding["cause"], finding["line"]) == ("work-group-size", 6)
    assert finding["remedy"]["verified"]
    assert "size of 32, over a range of 128" in finding["remedy"]["text"]


def test_the_other_branch_gives_the_file(tmp_path, intel):
    capture = recorded(tmp_path, VENDOR_BRANCH, "4:4", intel)
    finding = against(tmp_path, capture, 3 * np.arange(4), intel)
    assert (finding["cause"], finding["line"]) == ("device-macro", 3)


def test_an_absent_device_is_not_held_to_these_operands(tmp_path, intel, pocl):
    capture = recorded(tmp_path, HALF_SUM, "4:4", intel)
    findings = explain(capture, on=pocl)["findings"]
    assert (findings[0]["cause"], findings[0]["line"]) == ("device-macro", 1)
    assert findings[0]["guess"]
    assert "outside" not in str(findings)


def test_integers_that_rounding_flips_are_recognised(tmp_path, intel, pocl):
    capture = recorded(tmp_path, THRESHOLD, "4:4", pocl)
    finding = explain(capture, on=intel)["findings"][0]
    assert finding["cause"] == "math-accuracy"
    assert "rounding can flip" in finding["verdict"]
    assert "correctly rounded" not in str(finding.get("in_double"))
