# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: The device's results are right. The host reads one half into its
#   storage type, a 16-bit integer, and uses the bit pattern as the number;
#   nothing that passes through OpenCL is wrong.
# causes: none
# line:
# source: https://github.com/diku-dk/futhark/commit/fe9969d730ce773fb64c19a159588b01082e8cb6  # noqa: E501
import numpy as np
import pyopencl as cl

from host import FIXED, build, check, empty, i32, q, rng, up

SRC = r"""
#define LOAD(p, i) vload_half(i, (__global const half *)(p))
#define STORE(p, i, v) vstore_half_rte(v, i, (__global half *)(p))
__kernel void gaps(__global ushort *out, __global const ushort *a,
                   __global const ushort *b) {
    int i = get_global_id(0);
    STORE(out, i, fabs(LOAD(a, i) - LOAD(b, i)));
}
__kernel void row_peaks(__global ushort *peak, __global const ushort *in,
                        int width) {
    int row = get_global_id(0);
    float top = 0;
    for (int k = 0; k < width; k++)
        top = fmax(top, LOAD(in, row * width + k));
    STORE(peak, row, top);
}
""".lstrip("\n")
prg = build(SRC)


def element(buf, index):
    cell = np.empty(1, np.uint16)
    cl.enqueue_copy(q, cell, buf, src_offset=2 * index)
    return float(cell.view(np.float16)[0] if FIXED else cell[0])


rows, width = 4, 96
a, b = (rng.integers(-400, 400, (2, rows, width)) / 16).astype(np.float16)
gap, peak = empty(a.nbytes), empty(rows * 2)
prg.gaps(q, (a.size,), None, gap, up(a), up(b))
prg.row_peaks(q, (rows,), None, peak, gap, i32(width))
check(np.array([element(peak, r) for r in range(rows)]), np.abs(a - b).max(1))
