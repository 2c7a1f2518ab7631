# record-on: pocl
# explain: --expect dst=want.npy --kernel enlarge
# truth: enlarge blends with 11-bit fixed-point weights in int; with 16-bit
#   pixels the 22-bit weight times the pixel overflows (line 21), so bright
#   areas turn dark.
# causes: undefined-operation
# line: 21
# source: https://github.com/opencv/opencv/issues/21198
import numpy as np

from host import (build, ceil_to, check, down, empty, expect, i32, mend, q,
                  rng, up)

SRC = r"""
#define BITS 11
#define ONE (1 << BITS)
#define PIXEL(x, y) src[(y) * sw + (x)]
typedef int acc_t;
inline int2 locate(int d, int limit) {
    int pos = clamp(d * (ONE / 2) - ONE / 4, 0, (limit - 1) * ONE);
    return (int2)(pos >> BITS, pos & (ONE - 1));
}
__kernel void remove_black(__global ushort *img, int black, int n) {
    int i = get_global_id(0);
    if (i < n) img[i] = convert_ushort_sat(img[i] - black);
}
__kernel void enlarge(__global ushort *dst, __global const ushort *src,
                      int sw, int sh) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= 2 * sw || y >= 2 * sh) return;
    int2 u = locate(x, sw), v = locate(y, sh);
    int x1 = min(u.x + 1, sw - 1), y1 = min(v.x + 1, sh - 1);
    acc_t top = (ONE - u.y) * PIXEL(u.x, v.x) + u.y * PIXEL(x1, v.x);
    acc_t low = (ONE - u.y) * PIXEL(u.x, y1) + u.y * PIXEL(x1, y1);
    acc_t both = (ONE - v.y) * top + v.y * low;
    dst[y * 2 * sw + x] = convert_ushort_sat(both >> (2 * BITS));
}
""".lstrip("\n")
prg = build(mend(SRC, "typedef int", "typedef long"))
w, h = 45, 30
img = rng.integers(64, 400, (h, w)).astype(np.uint16)
img[8:20, 10:35] += 9000


def locate(n):
    pos = np.clip(np.arange(2 * n) * 1024 - 512, 0, (n - 1) * 2048)
    return pos >> 11, np.minimum((pos >> 11) + 1, n - 1), pos & 2047


x0, x1, u = locate(w)
y0, y1, v = locate(h)
a = img.astype(np.int64) - 64
a = (2048 - u) * a[:, x0] + u * a[:, x1]
a = (2048 - v)[:, None] * a[y0] + v[:, None] * a[y1]
want = expect(a >> 22, np.uint16)
src, dst = up(img), empty(want.nbytes)
prg.remove_black(q, (ceil_to(w * h, 64),), (64,), src, i32(64), i32(w * h))
prg.enlarge(q, (ceil_to(2 * w, 16), ceil_to(2 * h, 4)), (16, 4),
            dst, src, i32(w), i32(h))
check(down(dst, want.shape, np.uint16), want)
