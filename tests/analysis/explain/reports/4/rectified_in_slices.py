# record-on: pocl
# explain: --expect out=want.npy --kernel add_shortcut
# truth: For a long inner dimension the product is split into slices that are
#   added atomically, but the fused activation is still applied to each slice's
#   partial sum rather than to the total.
# causes: unexplained
# line:
# source: https://github.com/artyom-beilis/dlprimitives/commit/949b51b2b4c9575f1fafadbd4165f26f244c917f  # noqa: E501
import numpy as np

from host import FIXED, build, check, down, empty, expect, f32, i32, q, rng, up

SRC = r"""
#if FUSE_RELU
#define FINISH(v) fmax(v, 0.0f)
#else
#define FINISH(v) (v)
#endif
void add_to(volatile __global float *p, float v) {
    volatile __global int *bits = (volatile __global int *)p;
    int seen = 0, old;
    do {
        old = seen;
        seen = atomic_cmpxchg(bits, old, as_int(as_float(old) + v));
    } while (seen != old);
}
__kernel void clear(__global float *y) { y[get_global_id(0)] = 0; }
__kernel void dense(__global float *y, __global const float *x,
                    __global const float *w, int depth) {
    int unit = get_global_id(0), row = get_global_id(1);
    int span = depth / SLICES, from = get_global_id(2) * span;
    float acc = 0;
    for (int k = from; k < from + span; k++)
        acc += x[row * depth + k] * w[unit * depth + k];
    add_to(y + row * get_global_size(0) + unit, FINISH(acc));
}
__kernel void relu(__global float *y) {
    y[get_global_id(0)] = fmax(y[get_global_id(0)], 0.0f);
}
__kernel void add_shortcut(__global float *out, __global const float *y,
                           __global const float *shortcut) {
    int i = get_global_id(0);
    out[i] = y[i] + shortcut[i];
}
""".lstrip("\n")
rows, units, depth = 4, 16, 512
slices = 8 if depth > 16 * max(rows, units) else 1
fuse = not (FIXED and slices > 1)
prg = build(SRC, "-DSLICES=%d -DFUSE_RELU=%d" % (slices, fuse))
x = rng.integers(-4, 5, (rows, depth)).astype(f32)
w = rng.integers(-8, 9, (units, depth)).astype(f32) / 16
shortcut = rng.integers(-9, 10, (rows, units)).astype(f32)
want = expect(np.maximum(x @ w.T, 0) + shortcut, f32)
y, out = empty(want.nbytes), empty(want.nbytes)
prg.clear(q, (want.size,), None, y)
prg.dense(q, (units, rows, slices), (8, 4, 1), y, up(x), up(w), i32(depth))
if not fuse:
    prg.relu(q, (want.size,), None, y)
prg.add_shortcut(q, (want.size,), None, out, y, up(shortcut))
check(down(out, want.shape, f32), want)
