# record-on: pocl
# explain: --expect y=want.npy --kernel block_spmv
# truth: block_spmv takes a row's result from the row's first slot (line 19)
#   even if the row is empty, so an empty row gets the value of the next one.
# causes: unexplained
# line: 19
# source: https://github.com/viennacl/viennacl-dev/commit/43076cc260ebe25e63e332ad2b3ce2d497b231fa  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, f32, i32, mend, q, rng, up

SRC = r"""
#define GROUP 32
#define ROWS 3
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
__kernel void block_spmv(__global float *y, __global const int *ptr,
                         __global const int *col, __global const float *val,
                         __global const float *x) {
    __local float term[GROUP * ROWS];
    const int t = get_local_id(0), row0 = get_group_id(0) * ROWS;
    const int origin = ptr[row0];
    for (int e = origin + t; e < ptr[row0 + ROWS]; e += GROUP)
        term[e - origin] = val[e] * x[col[e]];
    for (int r = row0 + ROWS - 1; r >= row0; r--) {
        const int from = ptr[r] - origin, to = ptr[r + 1] - origin;
        for (int s = GROUP / 2; s > 0; s /= 2) {
            SYNC();
            if (t < s && from + t + s < to)
                term[from + t] += term[from + t + s];
        }
        if (t == 0) y[r] = term[from];
    }
}
""".lstrip("\n")
prg = build(mend(SRC, "= term[from];", "= to > from ? term[from] : 0;"))
rows = 60
lengths = rng.integers(12, 33, rows)
lengths[[4, 21, 46]] = 0
ptr = np.concatenate([[0], lengths.cumsum()]).astype(i32)
col = rng.integers(0, 200, ptr[-1]).astype(i32)
val = rng.integers(1, 9, ptr[-1]).astype(f32)
x = rng.integers(1, 9, 200).astype(f32)
owner = np.repeat(np.arange(rows), lengths)
want = expect(np.bincount(owner, val * x[col], rows), f32)
y = empty(rows * 4)
prg.block_spmv(q, (rows // 3 * 32,), (32,), y, *map(up, (ptr, col, val, x)))
check(down(y, rows, f32), want)
