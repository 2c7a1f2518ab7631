"""A capture holds no printed text, so `diff` must know when it may differ."""

import numpy as np
import pytest

from harness import cldiverge
from kernels import record_kernel

SOURCE = r"""
#define I get_global_id(0)
void unused(void) { printf("never called\n"); }
kernel void k(global float *out, global const float *in, int n) {
    float x = in[I];
    %s
}"""
STORE = "out[I] = 1;"
RESULT = STORE + r'if (!I) printf("%g\n", x * n / K);'
DIAGNOSTIC = STORE + r'if (x < -n * K) printf("%d is %f\n", (int)I, x);'
ONLY_TEXT = r'if (x < 0) printf("negative\n");'
DISABLED = STORE + r'if (K > 9) printf("%g\n", x / 3); /* printf */'
CHANGES = {
    "nothing": {},
    "define": {"options": "-DK=3"},
    "flag": {"options": "-DK=2 -cl-mad-enable"},
    "value": {"n": 2},
    "input": {"first": 5},
}


def record(folder, body, options="-DK=2", n=1, first=0):
    folder.mkdir()
    return record_kernel(
        folder, SOURCE % body, np.zeros(8, "f4"),
        np.arange(first, first + 8, dtype="f4"), np.int32(n), options=options,
        launches=2, on="oclgrind")


@pytest.mark.parametrize("body, passing", [
    (RESULT, {"nothing"}), (ONLY_TEXT, {"nothing"}),
    (DIAGNOSTIC, {"nothing"}), (DISABLED, set(CHANGES)),
], ids=["result", "only_text", "diagnostic", "disabled"])
def test_a_launch_that_may_print_other_text_is_skipped(tmp_path, body,
                                                       passing):
    first = record(tmp_path / "first", body)
    for name, change in CHANGES.items():
        second = record(tmp_path / name, body, **change)
        report = cldiverge("diff", first, second, "--kernel", "k", "--json",
                           status=0 if name in passing else 2).json
        assert all(("print" in launch.get("reason", "")) != (name in passing)
                   for launch in report["launches"]), name
        cldiverge("diff", first, second, "--kernel", "k", "--ignore-printf")
