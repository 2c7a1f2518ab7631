# record-on: pocl
# explain: --expect out=want.npy --kernel normalise
# truth: The host clears the scratch plane of differences instead of the plane
#   of weights, so line 15 adds to never-written memory. It shows only when the
#   allocation is not zero, so it can be latent on CPUs.
# causes: uninitialized-memory
# line: 15 21
# source: https://github.com/blender/cycles/commit/9ff33559e1606f29b182458958b885c714f2f9cc  # noqa: E501
import numpy as np

from host import FIXED, build, check, down, empty, expect, f32, i32, q, rng, up

SRC = r"""
#define AT(p, x, y) p[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)]
#define PIXEL int x = get_global_id(0), y = get_global_id(1), i = y * w + x
__kernel void clear(__global float *plane) { plane[get_global_id(0)] = 0; }
__kernel void compare(__global float *gap, __global const float *img,
                      int dx, int dy, int w, int h) {
    PIXEL;
    float d = img[i] - AT(img, x + dx, y + dy);
    gap[i] = d * d;
}
__kernel void gather(__global float *sum, __global float *weights,
                     __global const float *gap, __global const float *img,
                     int dx, int dy, int w, int h) {
    PIXEL;
    float weight = exp(-4 * (AT(gap, x - 1, y) + gap[i] + AT(gap, x + 1, y)));
    weights[i] += weight;
    sum[i] += weight * AT(img, x + dx, y + dy);
}
__kernel void normalise(__global float *out, __global const float *sum,
                        __global const float *weights) {
    int i = get_global_id(0);
    out[i] = sum[i] / weights[i];
}
""".lstrip("\n")
prg = build(SRC)
w, h = 48, 32
img = rng.random((h, w)).astype(f32)
shifts = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
p, top, bottom = np.pad(img.astype(np.float64), 1, "edge"), 0, 0
for dx, dy in shifts:
    moved = p[1 + dy:1 + dy + h, 1 + dx:1 + dx + w]
    g = np.pad((img - moved) ** 2, ((0, 0), (1, 1)), "edge")
    weight = np.exp(-4 * (g[:, :-2] + g[:, 1:-1] + g[:, 2:]))
    top, bottom = top + weight * moved, bottom + weight
want = expect(top / bottom, f32)
frame = up(img)
gap, weights, total, out = (empty(img.nbytes) for _ in range(4))
clear, compare, gather = prg.clear, prg.compare, prg.gather
for plane in weights if FIXED else gap, total:
    clear(q, (w * h,), None, plane)
for dx, dy in shifts:
    sizes = i32([dx, dy, w, h])
    compare(q, (w, h), (16, 4), gap, frame, *sizes)
    gather(q, (w, h), (16, 4), total, weights, gap, frame, *sizes)
prg.normalise(q, (w * h,), None, out, total, weights)
check(down(out, (h, w), f32), want, 1e-5)
