# record-on: pocl
# explain: --expect out=want.npy --kernel attend
# truth: The host sizes the launch of attend for 2 rows per work-item but does
#   not pass -DROWS_PER_ITEM, so the default 1 (line 2) leaves half of a reused
#   scratch buffer stale.
# causes: unwritten-output
# line:
import numpy as np

from host import (FIXED, build, ceil_to, check, down, empty, f32, i32, q, rng,
                  up)

SRC = r"""
#ifndef ROWS_PER_ITEM
#define ROWS_PER_ITEM 1
#endif
#define DIM 16
__kernel void project(__global float *out, __global const float *in) {
    out[get_global_id(0)] = 2.0f * in[get_global_id(0)];
}
__kernel void attend(__global float *out, __global const float *val, int rows) {
    for (int k = 0; k < ROWS_PER_ITEM; k++) {
        const int r = (get_group_id(0) * ROWS_PER_ITEM + k) * BLOCK + get_local_id(0);
        if (r >= rows) return;
        for (int d = 0; d < DIM; d++) {
            float acc = 0.0f;
            for (int j = 0; j < 4; j++) acc += val[((r + j) % rows) * DIM + d];
            out[r * DIM + d] = 0.25f * acc;
        }
    }
}
""".lstrip("\n")  # noqa: E501
tuned = {"BLOCK": 32, "ROWS_PER_ITEM": 2}
passed = tuned if FIXED else ["BLOCK"]
prg = build(SRC, " ".join(f"-D{name}={tuned[name]}" for name in passed))
rows = 361
x = rng.integers(-50, 50, (rows, 16)).astype(f32)
scratch, val = empty(x.nbytes), empty(x.nbytes)
prg.project(q, (x.size,), None, scratch, up(x))
prg.project(q, (x.size,), None, val, scratch)
prg.attend(q, (ceil_to(rows, 64) // 2,), (32,), scratch, val, i32(rows))
want = sum(np.roll(x, -j, 0) for j in range(4))
np.save("want.npy", want)
check(down(scratch, x.shape, f32), want)
