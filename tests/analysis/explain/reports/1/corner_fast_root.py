# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: Harmless: weakest_axis takes a root with native_rsqrt (line 22; the
#   report has native_sqrt, which is exact on these CPUs), whose accuracy is up
#   to the device, and the subtraction after it magnifies the error.
# causes: math-accuracy
# line: 22
# source: https://github.com/opencv/opencv/issues/9821
import numpy as np

from host import FIXED, build, check, down, empty, f32, i32, mend, q, rng, up

SRC = r"""
#define AT(x, y) img[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)]
__kernel void slopes(__global float2 *g, __global const uchar *img,
                     int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    g[y * w + x] = (float2)(AT(x + 1, y) - AT(x - 1, y),
                            AT(x, y + 1) - AT(x, y - 1));
}
__kernel void weakest_axis(__global float *score, __global const float2 *g,
                           int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    float xx = 0, xy = 0, yy = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            int row = clamp(y + j, 0, h - 1);
            float2 d = g[row * w + clamp(x + i, 0, w - 1)];
            xx += d.x * d.x;
            xy += d.x * d.y;
            yy += d.y * d.y;
        }
    float gap = 0.5f * (xx - yy);
    float square = fmax(gap * gap + xy * xy, FLT_MIN);
    float radius = square * native_rsqrt(square);
    score[y * w + x] = 0.5f * (xx + yy) - radius;
}
""".lstrip("\n")
prg = build(mend(SRC, "square * native_rsqrt", "sqrt"),
            "-cl-fp32-correctly-rounded-divide-sqrt" if FIXED else "")
w, h = 64, 48
img = (rng.integers(0, 5, (h, w)) + 3 * np.arange(w)).astype(np.uint8)
g, score = empty(w * h * 8), empty(w * h * 4)
prg.slopes(q, (w, h), (16, 4), g, up(img), i32(w), i32(h))
prg.weakest_axis(q, (w, h), (16, 4), score, g, i32(w), i32(h))
p = np.pad(img.astype(f32), 1, "edge")
dx, dy = p[1:-1, 2:] - p[1:-1, :-2], p[2:, 1:-1] - p[:-2, 1:-1]


def box(a):
    a = np.pad(a, 1, "edge")
    return sum(a[j:j + h, i:i + w] for j in range(3) for i in range(3))


xx, xy, yy = box(dx * dx), box(dx * dy), box(dy * dy)
want = (xx + yy) / 2 - np.sqrt(((xx - yy) / 2) ** 2 + xy * xy)
check(down(score, (h, w), f32), want, 1e-4)
