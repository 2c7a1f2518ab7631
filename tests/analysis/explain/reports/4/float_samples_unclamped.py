# record-on: pocl
# explain: --expect out=want.npy --kernel sharpen
# truth: In the build with float samples, the helper that brings a value into
#   the sample range is a bare cast, so the overshoot of sharpening is kept
#   where the reference clamps it.
# causes: unexplained
# line:
# source: https://github.com/ImageMagick/ImageMagick/commit/53449bb87075d4c6fbf4f3f1882f05ad7baacb5c  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, f32, mend, q, rng, up

SRC = r"""
#define WHITE 65535.0f
#if FLOAT_SAMPLES
typedef float sample;
sample to_sample(float v) { return (sample)v; }
#else
typedef ushort sample;
sample to_sample(float v) { return convert_ushort_sat_rte(v); }
#endif
#define SMOOTH(a, b, c) (0.25f * (a) + 0.5f * (b) + 0.25f * (c))
__kernel void soften_rows(__global float *soft, __global const sample *in) {
    int x = get_global_id(0), w = get_global_size(0);
    __global const sample *row = in + get_global_id(1) * w;
    soft[get_global_id(1) * w + x] =
        SMOOTH(row[max(x - 1, 0)], row[x], row[min(x + 1, w - 1)]);
}
__kernel void sharpen(__global sample *out, __global const sample *in,
                      __global const float *soft, float gain) {
    int x = get_global_id(0), w = get_global_size(0);
    int y = get_global_id(1), h = get_global_size(1), i = y * w + x;
    float blur = SMOOTH(soft[max(y - 1, 0) * w + x], soft[i],
                        soft[min(y + 1, h - 1) * w + x]);
    out[i] = to_sample(in[i] + gain * (in[i] - blur));
}
""".lstrip("\n")
prg = build(mend(SRC, "(sample)v", "clamp(v, 0.0f, WHITE)"),
            "-DFLOAT_SAMPLES=1")
w, h = 48, 32
img = np.kron(rng.integers(0, 256, (h // 4, w // 4)) * 257.0, np.ones((4, 4)))
p = np.pad(img, 1, "edge")
p = (p[:, :-2] + 2 * p[:, 1:-1] + p[:, 2:]) / 4
blur = (p[:-2] + 2 * p[1:-1] + p[2:]) / 4
want = expect(np.clip(img + 1.5 * (img - blur), 0, 65535), f32)
src, soft, out = up(img.astype(f32)), empty(w * h * 4), empty(w * h * 4)
prg.soften_rows(q, (w, h), (16, 4), soft, src)
prg.sharpen(q, (w, h), (16, 4), out, src, soft, f32(1.5))
check(down(out, (h, w), f32), want)
