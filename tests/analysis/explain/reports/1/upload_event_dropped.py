# record-on: intel
# explain:
# truth: The array wrapper remembers an upload's event only when the upload
#   blocks, so calibrate, on another queue, does not wait for the asynchronous
#   one. Timing may hide the fault.
# causes: missing-sync
# line:
# source: https://github.com/inducer/pyopencl/commit/064f9be6103ab285e807cd1b774ce0da9aeca9e3  # noqa: E501
import numpy as np
import pyopencl as cl

from host import FIXED, build, check, ctx, down, i32, q, rng, up

SRC = r"""
inline int corrected(int raw, int dark) { return max(raw - dark, 0) * 3; }
__kernel void calibrate(__global int *out, __global const int *frame,
                        __global const int *dark) {
    int i = get_global_id(0);
    out[i] = corrected(frame[i], dark[i]);
}
""".lstrip("\n")
prg = build(SRC)
transfers = cl.CommandQueue(ctx)


class Array:
    def __init__(self, n):
        self.data, self.events = up(np.zeros(n, i32)), []

    def set(self, values, wait=True):
        self.pending = cl.enqueue_copy(transfers, self.data, values,
                                       is_blocking=wait)
        if wait or FIXED:
            self.events.append(self.pending)


n = 1 << 15
dark, frame, out = Array(n), Array(n), Array(n)
offsets = rng.integers(0, 40, n).astype(i32)
frames = rng.integers(0, 4096, (4, n)).astype(i32)
dark.set(offsets)
calibrate, got = prg.calibrate, []
for values in frames:
    frame.set(values, wait=False)
    transfers.flush()
    calibrate(q, (n,), (64,), out.data, frame.data, dark.data,
              wait_for=frame.events + dark.events)
    got.append(down(out.data, n, i32))
transfers.finish()
check(np.array(got), np.maximum(frames - offsets, 0) * 3)
