"""Whether rounding can explain a difference."""

import numpy as np
import pytest

from tracing import STRICT, SWITCH, Case, reals, zeros

SUMS = """
    kernel void k(global REAL *out, global const REAL *in) {
        int i = get_global_id(0);
        REAL sum = 0;
        for (int n = 0; n < COUNT; n++)
            sum += in[i * 64 + n];
        out[i] = sum;
    }"""


def against_the_hosts_sums(folder, dtype, largest, count):
    numbers = np.random.RandomState(1).randint(100, largest, (16, 64))
    data = numbers.astype(dtype)
    name = "float" if dtype == np.float32 else "double"
    np.savetxt(folder / "sums.txt", data.astype(np.int64).sum(1), "%d")
    case = Case(folder, SUMS, zeros(16, dtype), data,
                options=f"-DREAL={name} -DCOUNT={count}")
    return case.rounding("--alone", "--expect", f"out={folder}/sums.txt")


@pytest.mark.parametrize("dtype, largest, count, verdict", [
    (np.float32, 50_000, 63, "none"),
    (np.float32, 5_000_000, 64, "can"),
    (np.float32, 5_000_000, 63, "cannot"),
    pytest.param(np.float64, 2 ** 40, 63, "none", marks=pytest.mark.long),
    pytest.param(np.float64, 2 ** 52, 64, "can", marks=pytest.mark.long),
    pytest.param(np.float64, 2 ** 52, 63, "cannot", marks=pytest.mark.long),
])
def test_block_sums(tmp_path, dtype, largest, count, verdict):
    assert against_the_hosts_sums(tmp_path, dtype, largest, count) == verdict


ILL_CONDITIONED = {
    "cancellation": "y = (x * x - y) * 1e7f;",
    "comparison": "y = x * x - y > 0 ? 100 : -100;",
    "floor": "y = floor(x * x - y + 0.0f);",
    "table": "y = in[x * x - y < 0];",
    "chaos": "y = x / 3; for (int n = 0; n < 99; n++)"
             "  y = 3.9f * y - 3.9f * y * y;",
    "root": "y = sqrt(x * x - y);",
    "hash": "y = as_uint(x * 0.7f + y) * 2654435761u >> 8;",
    "compensation": "float p = x * x; y = (x * x - p) * 1e9f;",
}


def record_statements(folder, statements):
    return Case(folder, SWITCH + """
        kernel void k(global float *out, global const float *in) {
            int i = get_global_id(0);
            float x = in[i], y = out[i];
            %s
            out[i] = y;
        }""" % statements, reals() * reals(), reals())


@pytest.mark.parametrize("name", [
    name if name in ("cancellation", "floor")
    else pytest.param(name, marks=pytest.mark.long)
    for name in ILL_CONDITIONED])
def test_an_ill_conditioned_kernel_is_rounding(tmp_path, name):
    case = record_statements(tmp_path, ILL_CONDITIONED[name])
    assert case.rounding(*STRICT) == "can"


@pytest.mark.long
@pytest.mark.parametrize("fault", ["y *= 1.001f;", "if (i == 9) y = -y;"])
def test_a_fault_among_rounding_differences_is_not(tmp_path, fault):
    case = record_statements(tmp_path, f"""
        y = sin(x * x + y) / x + exp(x);
        #ifdef STRICT
        {fault}
        #endif""")
    assert case.rounding(*STRICT) == "cannot"
