# record-on: intel
# explain: --expect out=want.npy --kernel row_dot
# truth: row_dot takes sub_group_reduce_add (line 7) for the sum over ASSUMED
#   (32) lanes, but the driver picks another sub-group size.
# causes: sub-group-size
# line: 7
import numpy as np

from host import build, check, down, empty, i32, mend, q, rng, up

SRC = r"""
#define ASSUMED 32
/* the attribute would go here */
__kernel void row_dot(__global int *out, __global const int *mat, __global const int *vec, int cols) {
    const int row = get_global_id(0) / ASSUMED, lane = get_local_id(0) % ASSUMED;
    int acc = 0;
    for (int c = lane; c < cols; c += ASSUMED) acc += mat[row * cols + c] * vec[c];
    acc = sub_group_reduce_add(acc);
    if (lane == 0) out[row] = acc;
}
""".lstrip("\n")  # noqa: E501
SRC = mend(SRC, "/* the attribute would go here */",
           "__attribute__((intel_reqd_sub_group_size(ASSUMED)))")
prg = build(SRC, "-cl-std=CL2.0")
rows, cols = 256, 512
m = rng.integers(-8, 8, (rows, cols)).astype(i32)
v = rng.integers(-8, 8, cols).astype(i32)
out = empty(rows * 4)
np.save("want.npy", m @ v)
prg.row_dot(q, (rows * 32,), (64,), out, up(m), up(v), i32(cols))
check(down(out, rows, i32), m @ v)
