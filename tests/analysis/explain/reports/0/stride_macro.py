# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: expand_rows steps by the macro LANES (256) at line 11 while the host
#   launches groups of 64, so entries of long rows are never written.
# causes: work-group-size unwritten-output uninitialized-memory
# line: 11
import numpy as np

from host import build, ceil_to, check, down, empty, f32, i32, mend, q, rng, up

SRC = r"""
typedef struct { int first, last; } span_t;
inline span_t row_span(__global const int *ptr, int row) {
    span_t s = { ptr[row], ptr[row + 1] };
    return s;
}
__kernel void expand_rows(__global int *row_of, __global int *col_of,
                          __global const int *ptr, __global const int *cols, int rows) {
    const int lane = get_local_id(0);
    for (int r = get_group_id(0); r < rows; r += get_num_groups(0)) {
        const span_t s = row_span(ptr, r);
        for (int e = s.first + lane; e < s.last; e += LANES) {
            row_of[e] = r;
            col_of[e] = cols[e];
        }
    }
}
__kernel void scale_values(__global float *v, float k, int n) {
    int i = get_global_id(0);
    if (i < n) v[i] *= k;
}
""".lstrip("\n")  # noqa: E501
SRC = mend(SRC, "e += LANES", "e += get_local_size(0)")
prg = build(SRC, "-DLANES=256")
rows = 600
lens = rng.integers(5, 60, rows)
lens[::37] = 150
ptr = np.concatenate([[0], np.cumsum(lens)]).astype(i32)
nnz = int(ptr[-1])
cols = rng.integers(0, 4000, nnz).astype(i32)
vals = up(rng.random(nnz, f32))
r, c = empty(nnz * 4), empty(nnz * 4)
prg.expand_rows(q, (64 * 32,), (64,), r, c, up(ptr), up(cols), i32(rows))
prg.scale_values(q, (ceil_to(nnz, 64),), (64,), vals, f32(0.5), i32(nnz))
down(vals, nnz, f32)
down(c, nnz, i32)
check(down(r, nnz, i32), np.repeat(np.arange(rows), lens))
