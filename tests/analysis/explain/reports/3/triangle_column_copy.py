# record-on: intel
# explain: --expect inverse=want.npy --kernel invert_blocks
# truth: In each step of invert_blocks every work-item stores one entry of the
#   shared column (line 14) and at once reads the entries of the others (line
#   16), with no barrier between.
# causes: data-race
# line: 14 16
# source: https://github.com/clMathLibraries/clBLAS/commit/d32081a26f766500a7786013a1acc2e708c15957  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, mend, q, rng, up

SRC = r"""
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define B 16
#define U(r, c) tile[(c) * B + (r)]
__kernel void invert_blocks(__global double *inverse,
                            __global const double *upper) {
    __local double tile[B * B], column[B];
    int r = get_local_id(0), base = get_group_id(0) * B * B;
    for (int c = 0; c < B; c++)
        U(r, c) = r <= c ? upper[base + r * B + c] : 0;
    U(r, r) = 1 / U(r, r);
    column[r] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int c = 1; c < B; c++) {
        column[r] = U(r, c);
        double sum = 0;
        for (int j = r; j < c; j++) sum += U(r, j) * column[j];
        if (r < c) U(r, c) = -sum * U(c, c);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int c = 0; c < B; c++) inverse[base + r * B + c] = U(r, c);
}
""".lstrip("\n")
prg = build(mend(SRC, "double sum", "barrier(CLK_LOCAL_MEM_FENCE); "
                 "double sum"))
blocks = 6
upper = np.triu(rng.integers(-2, 3, (blocks, 16, 16)), 1) + np.eye(16)
want = expect(np.rint(np.linalg.inv(upper)), np.float64)
inverse = empty(upper.nbytes)
prg.invert_blocks(q, (blocks * 16,), (16,), inverse, up(upper))
check(down(inverse, upper.shape, np.float64), want)
