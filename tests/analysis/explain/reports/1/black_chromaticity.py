# record-on: intel
# explain:
# truth: chromaticity divides by X + Y + Z (line 4), which is zero for black
#   pixels; the blur then spreads the NaNs into boxes.
# causes: non-finite
# line: 4
# source: https://github.com/darktable-org/darktable/pull/16071
import numpy as np

from host import build, check, down, empty, f32, i32, mend, q, rng, up

SRC = r"""
#define WHITE ((float2)(0.3127f, 0.3290f))
inline float2 chromaticity(float4 xyz) {
    float total = xyz.x + xyz.y + xyz.z;
    return xyz.xy / total;
}
__kernel void split(__global float2 *xy, __global const float4 *xyz, int n) {
    int i = get_global_id(0);
    if (i < n) xy[i] = chromaticity(fmax(xyz[i], 0.0f));
}
__kernel void smooth(__global float2 *out, __global const float2 *in,
                     int w, int h, int2 step) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 sum = 0;
    for (int k = -2; k <= 2; k++) {
        int2 p = clamp(at + k * step, (int2)0, (int2)(w - 1, h - 1));
        sum += in[p.y * w + p.x];
    }
    out[at.y * w + at.x] = 0.2f * sum;
}
__kernel void tint(__global float *amount, __global const float2 *xy) {
    int i = get_global_id(0);
    float2 d = fabs(xy[i] - WHITE);
    amount[i] = d.x + d.y;
}
""".lstrip("\n")
prg = build(mend(SRC, "xyz.xy / total", "total > 0 ? xyz.xy / total : WHITE"))
w, h = 64, 48
xyz = rng.uniform(0.05, 0.9, (h, w, 4)).astype(f32)
xyz[30:32, 17:20] = -0.001
a, b, amount = empty(w * h * 8), empty(w * h * 8), empty(w * h * 4)
prg.split(q, (w * h,), (64,), a, up(xyz), i32(w * h))
smooth = prg.smooth
smooth(q, (w, h), None, b, a, i32(w), i32(h), np.array([1, 0], i32))
smooth(q, (w, h), None, a, b, i32(w), i32(h), np.array([0, 1], i32))
prg.tint(q, (w * h,), None, amount, a)
check(down(amount, w * h, f32), 0.5, 0.5)
