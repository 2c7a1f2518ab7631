# record-on: intel
# explain:
# truth: Sharpening leaves values outside 0..1, from which line 18 makes an
#   index beyond the private histograms that lines 19 and 20 update.
# causes: out-of-bounds
# line: 18 19 20
# source: https://github.com/GNOME/gegl/commit/33ca55b5546f368b75f490c1cbc257d38d0ec0fd  # noqa: E501
import numpy as np

from host import build, check, down, empty, f32, i32, mend, q, rng, up

SRC = r"""
#define LEVELS 16
#define AT(p, x, y) p[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)]
__kernel void sharpen(__global float *out, __global const float *in,
                      int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    float around = AT(in, x - 1, y) + AT(in, x + 1, y);
    out[y * w + x] = 1.25f * AT(in, x, y) - 0.125f * around;
}
__kernel void paint(__global float *out, __global const float *in,
                    int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    float votes[LEVELS], sums[LEVELS];
    for (int b = 0; b < LEVELS; b++)
        votes[b] = sums[b] = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            float v = AT(in, x + i, y + j);
            int b = (int)(v * (LEVELS - 1));
            votes[b] += 1;
            sums[b] += v;
        }
    float weighted = 0, total = 0;
    for (int b = 0; b < LEVELS; b++) {
        weighted += votes[b] * sums[b];
        total += votes[b] * votes[b];
    }
    out[y * w + x] = weighted / total;
}
""".lstrip("\n")
prg = build(mend(SRC, "AT(in, x + i, y + j)",
                 "clamp(AT(in, x + i, y + j), 0.0f, 1.0f)"))
w, h = 48, 32
img = (rng.integers(0, 257, (h, w)) / 256).astype(f32)
sharp, out = empty(img.nbytes), empty(img.nbytes)
prg.sharpen(q, (w, h), (16, 4), sharp, up(img), i32(w), i32(h))
prg.paint(q, (w, h), (16, 4), out, sharp, i32(w), i32(h))
p = np.pad(img, ((0, 0), (1, 1)), "edge")
p = np.pad((1.25 * img - (p[:, 2:] + p[:, :-2]) / 8).clip(0, 1), 1, "edge")
v = np.array([p[j:j + h, i:i + w] for j in range(3) for i in range(3)])
bins = (v * 15).astype(int)
votes = (bins[:, None] == bins).sum(1)
check(down(out, (h, w), f32), (votes * v).sum(0) / votes.sum(0), 1e-6)
