# record-on: intel
# explain: --device portable
# truth: unfold splits a rounded-up id into row and channel and never checks
#   the channel, so surplus work-items read and write past the buffers (lines
#   6, 11, 12).
# causes: out-of-bounds
# line: 6 11 12
# source: https://github.com/CNugteren/CLBlast/commit/297159d5b99f33f4e49cea238e66f1a1f05389a3  # noqa: E501
import numpy as np

from host import build, ceil_to, check, down, empty, f32, i32, mend, q, rng, up

SRC = r"""
#define INSIDE(v, n) ((v) >= 0 && (v) < (n))
__kernel void unfold(__global float *cols, __global const float *img,
                     int w, int h, int channels) {
    const int x = get_global_id(0);
    const int y = get_global_id(1) % h, c = get_global_id(1) / h;
    if (x >= w || y >= h) return;
    for (int tap = 0; tap < 9; tap++) {
        int sx = x + tap % 3 - 1, sy = y + tap / 3 - 1;
        float v = 0;
        if (INSIDE(sx, w) && INSIDE(sy, h))
            v = img[(c * h + sy) * w + sx];
        cols[((c * 9 + tap) * h + y) * w + x] = v;
    }
}
__kernel void mix_taps(__global float *out, __global const float *cols,
                       __global const float *weight, int taps, int n) {
    int i = get_global_id(0);
    if (i >= n) return;
    float sum = 0;
    for (int t = 0; t < taps; t++) sum += weight[t] * cols[t * n + i];
    out[i] = sum;
}
""".lstrip("\n")
prg = build(mend(SRC, "|| y >= h", "|| c >= channels"))
w, h, channels = 14, 10, 3
img = rng.integers(0, 50, (channels, h, w)).astype(f32)
weight = rng.integers(-4, 5, (channels, 9)).astype(f32)
cols = empty(img.nbytes * 9)
dimg, dweight, out = up(img), up(weight), empty(w * h * 4)
prg.unfold(q, (ceil_to(w, 8), ceil_to(h * channels, 8)), (8, 8),
           cols, dimg, i32(w), i32(h), i32(channels))
prg.mix_taps(q, (ceil_to(w * h, 32),), (32,), out, cols, dweight,
             i32(weight.size), i32(w * h))
p = np.pad(img, ((0, 0), (1, 1), (1, 1)))
want = sum(weight[c, t] * p[c, t // 3:t // 3 + h, t % 3:t % 3 + w]
           for c in range(channels) for t in range(9))
check(down(out, (h, w), f32), want)
