# record-on: intel
# explain:
# truth: The loop of stream_rows that stages a block's products ignores the
#   local id in its bound (line 13), so the last group reads past the ends of
#   values and columns and gathers with a stray index (line 14). The products
#   are not used, but a wild index crashes the run.
# causes: out-of-bounds
# line: 13 14
# source: https://github.com/clMathLibraries/clSPARSE/commit/5ab767ead858d3c14a1bbbf2f41d4f8e308ae0de  # noqa: E501
import numpy as np

from host import build, check, down, empty, f32, i32, mend, q, rng, up

SRC = r"""
#define GROUP 64
#define STAGE 256
__kernel void stream_rows(__global float *y, __global const float *values,
                          __global const int *columns,
                          __global const int *starts,
                          __global const int *blocks,
                          __global const float *x) {
    __local float staged[STAGE];
    int t = get_local_id(0), g = get_group_id(0);
    int top = blocks[g], end = blocks[g + 1];
    int origin = starts[top], count = starts[end] - origin;
    int mine = origin + t;
    for (int i = 0; i < count; i += GROUP)
        staged[t + i] = values[mine + i] * x[columns[mine + i]];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = top + t; row < end; row += GROUP) {
        float sum = 0;
        for (int e = starts[row]; e < starts[row + 1]; e++)
            sum += staged[e - origin];
        y[row] = sum;
    }
}
""".lstrip("\n")
prg = build(mend(SRC, "i < count;", "i + t < count;"))
n = 300
starts = np.r_[0, rng.integers(1, 12, n).cumsum()].astype(i32)
columns = rng.integers(0, n, starts[-1]).astype(i32)
values = rng.integers(-9, 10, starts[-1]).astype(f32)
x = rng.integers(-9, 10, n).astype(f32)
blocks = [0]
while blocks[-1] < n:
    blocks.append(starts.searchsorted(starts[blocks[-1]] + 256, "right") - 1)
y = empty(n * 4)
prg.stream_rows(q, ((len(blocks) - 1) * 64,), (64,), y, up(values),
                up(columns), up(starts), up(i32(blocks)), up(x))
check(down(y, n, f32), np.add.reduceat(values * x[columns], starts[:-1]))
