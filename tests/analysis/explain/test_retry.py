"""explain does not blame a launch for what an earlier one did to a worker."""

from explaining import explain
from kernels import PRELUDE, flag_for_globals, record_kernels

STEADY = PRELUDE + "kernel void steady(global uint *a) { a[I] += 1; }"
# Every execution but the first of a process crashes. The recorded program has
# no such variable, so explain does not isolate the executions.
DAMAGING = PRELUDE + """
global volatile int damaged;
kernel void steady(global uint *a) {
    if (I == 0 && damaged++) a[(size_t)1 << 44] = 1;
    a[I] += 1;
}"""


def test_an_inherited_crash_is_retried_but_is_no_pass(tmp_path, pocl):
    capture = record_kernels(tmp_path, STEADY, "steady*2", on=pocl)
    source = tmp_path / "damaging.cl"
    source.write_text(DAMAGING)
    report = explain(capture, "--source", source, "--add-flags",
                     flag_for_globals(on=pocl), on=pocl, status=2)
    assert report["findings"] == []
    assert not report["complete"]
    assert "crashed before it ran well" in str(report)
