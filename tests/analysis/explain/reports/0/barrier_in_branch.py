# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: dominant_angle has barriers inside 'if (f < count)' (first at line
#   12), which the surplus rows of the last work-group skip.
# causes: data-race
# line: 12
import numpy as np

from host import build, ceil_to, check, down, i32, mend, q, rng, up

SRC = r"""
#define BINS 36
#define ROWS 8
inline int bin_of(int dx, int dy) { return (abs(dx) * 7 + abs(dy) * 3) % BINS; }
__kernel void dominant_angle(__global int *best, __global const int2 *pts, int count,
                             __global const uchar *img, int w) {
    __local int hist[ROWS * BINS];
    const int lx = get_local_id(0), ly = get_local_id(1), f = get_global_id(1);
    __local int *mine = hist + ly * BINS;
    if (f < count) {
        const int2 p = pts[f];
        for (int b = lx; b < BINS; b += 16) mine[b] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = lx; k < 81; k += 16) {
            int at = (p.y + k / 9 - 4) * w + p.x + k % 9 - 4;
            atomic_inc(&mine[bin_of(img[at + 1] - img[at - 1], img[at + w] - img[at - w])]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lx == 0) {
            int top = 0;
            for (int b = 1; b < BINS; b++) if (mine[b] > mine[top]) top = b;
            best[f] = top;
        }
    }
}
""".lstrip("\n")  # noqa: E501
SRC = mend(SRC, "    if (f < count) {\n        const int2 p = pts[f];",
           "    {\n        const int2 p = pts[min(f, count - 1)];")
SRC = mend(SRC, "if (lx == 0)", "if (lx == 0 && f < count)")
prg = build(SRC)
w, n = 256, 203
img = rng.integers(0, 256, (w, w)).astype(np.uint8)
pts = rng.integers(8, w - 8, (n, 2)).astype(i32)
best = up(np.full(n, -1, i32))
prg.dominant_angle(q, (16, ceil_to(n, 8)), (16, 8), best, up(pts),
                   i32(n), up(img), i32(w))
g = img.astype(int)
want = []
for x, y in pts:
    dx = g[y-4:y+5, x-3:x+6] - g[y-4:y+5, x-5:x+4]
    dy = g[y-3:y+6, x-4:x+5] - g[y-5:y+4, x-4:x+5]
    bins = (abs(dx) * 7 + abs(dy) * 3) % 36
    want.append(np.bincount(bins.ravel(), minlength=36).argmax())
check(down(best, n, i32), np.array(want))
