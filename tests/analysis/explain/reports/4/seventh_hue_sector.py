# record-on: intel
# explain: --expect out=want.npy --kernel turn_hue
# truth: A hue just below zero wraps to exactly one turn, which gives a seventh
#   sector; the switch's default paints it black. The commit repairs the switch
#   in both the CPU code and the kernel; the wrap here is that of the CPU code.
# causes: unexplained
# line:
# missed: computed in double, the kernel happens to match the file
# source: https://github.com/ImageMagick/ImageMagick/commit/458321d723a193a9821fdb7ed82560e79af8c68d  # noqa: E501
import colorsys

import numpy as np

from host import build, check, down, empty, expect, f32, mend, q, rng, up

SRC = r"""
float hue_of(float3 p, float top, float range) {
    if (range == 0) return 0;
    if (top == p.x) return (p.y - p.z) / range / 6;
    if (top == p.y) return (2 + (p.z - p.x) / range) / 6;
    return (4 + (p.x - p.y) / range) / 6;
}
float3 paint(float hue, float low, float range) {
    float h = 6 * (hue - floor(hue));
    float ramp = range * (1 - fabs(fmod(h, 2.0f) - 1));
    switch ((int)h) {
    case 0: return low + (float3)(range, ramp, 0);
    case 1: return low + (float3)(ramp, range, 0);
    case 2: return low + (float3)(0, range, ramp);
    case 3: return low + (float3)(0, ramp, range);
    case 4: return low + (float3)(ramp, 0, range);
    case 5: return low + (float3)(range, 0, ramp);
    default: return (float3)(0);
    }
}
__kernel void turn_hue(__global float *out, __global const uchar *in,
                       float turn) {
    int i = get_global_id(0);
    float3 p = convert_float3(vload3(i, in));
    float top = fmax(p.x, fmax(p.y, p.z)), low = fmin(p.x, fmin(p.y, p.z));
    vstore3(paint(hue_of(p, top, top - low) + turn, low, top - low), i, out);
}
""".lstrip("\n")
prg = build(mend(SRC, "default: return (float3)(0);",
                 "default: return low + (float3)(range, ramp, 0);"))
n = 1024
img = rng.integers(10, 256, (n, 3)).astype(np.uint8)
img[300:340] = (180, 220, 20)
turn = (f32(0.01) * f32(60) - f32(1)) / f32(2)
hsv = [colorsys.rgb_to_hsv(*p) for p in img.astype(float)]
want = expect([colorsys.hsv_to_rgb((h + float(turn)) % 1, s, v)
               for h, s, v in hsv], f32)
out = empty(want.nbytes)
prg.turn_hue(q, (n,), (64,), out, up(img), turn)
check(down(out, want.shape, f32), want, 0.01)
