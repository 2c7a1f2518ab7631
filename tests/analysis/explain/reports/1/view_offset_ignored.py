# record-on: intel
# explain: --expect out=want.npy --kernel take_rows
# truth: take_rows honours the offset of the table's view but not that of the
#   index view (lines 8, 9), so it uses the indices at the start of the parent
#   array.
# causes: unexplained
# line: 8 9
# missed: a logic error gets only the line that stores the result
# source: https://github.com/arrayfire/arrayfire/commit/c2e76f14605f696c7171a1384b3a4886bbe7fb94  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, f32, i32, mend, q, rng, up

SRC = r"""
typedef struct { int rows, cols, pitch, offset; } view_t;
inline int wrap(int i, int n) { return i < 0 ? i + n : min(i, n - 1); }
__kernel void take_rows(__global float *out, __global const float *table,
                        view_t tv, __global const int *picks, view_t pv) {
    int c = get_global_id(0), r = get_global_id(1);
    if (c >= tv.cols || r >= pv.cols) return;
    __global const float *src = table + tv.offset;
    __global const int *which = picks;
    int row = wrap(which[r], tv.rows);
    out[r * tv.cols + c] = src[row * tv.pitch + c];
}
""".lstrip("\n")
prg = build(mend(SRC, "which = picks", "which = picks + pv.offset"))
table = rng.random((50, 40), f32)
picks = rng.integers(-45, 45, 100).astype(i32)
want = expect(table[5:, 4:34][picks[20:80]], f32)
out = empty(want.nbytes)
prg.take_rows(q, (32, 64), (16, 8), out,
              up(table), np.array([45, 30, 40, 5 * 40 + 4], i32),
              up(picks), np.array([1, 60, 100, 20], i32))
check(down(out, want.shape, f32), want)
