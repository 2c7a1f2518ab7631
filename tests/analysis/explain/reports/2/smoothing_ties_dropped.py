# record-on: pocl
# explain: --expect out=want.npy --kernel smooth
# truth: The vector mask keeps a candidate only where it strictly lowers the
#   curvature on every axis, while the reference drops it only where it raises
#   one, so ties are decided the other way.
# causes: unexplained
# line:
# source: https://github.com/GNOME/gegl/commit/f1c8c2f58286c9fd57c2cb2888b7effffda62281  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, f32, i32, mend, q, rng, up

SRC = r"""
#define BEND(a, mid, b) (((mid) * 2 - (a) - (b)) * ((mid) * 2 - (a) - (b)))
__kernel void widen(__global float4 *wide, __global const uchar4 *in) {
    wide[get_global_id(0)] = convert_float4(in[get_global_id(0)]);
}
__kernel void smooth(__global float4 *out, __global const float4 *in, int w) {
    int x = get_global_id(0), y = get_global_id(1), pitch = w + 2;
    __global const float4 *p = in + (y + 1) * pitch + x + 1;
    int step[4] = {1, pitch, -1, -pitch};
    float4 sum = *p, count = 1;
    for (int k = 0; k < 4; k++) {
        float4 trial = 0.5f * (*p + p[step[k]]);
        int4 keep = -1;
        for (int axis = 0; axis < 2; axis++) {
            float4 a = p[step[axis]], b = p[-step[axis]];
            keep &= BEND(a, trial, b) < BEND(a, *p, b);
        }
        sum += select((float4)0, trial, keep);
        count += select((float4)0, (float4)1, keep);
    }
    out[y * w + x] = sum / count;
}
""".lstrip("\n")
prg = build(mend(SRC, "b) < BEND", "b) <= BEND"))
w, h = 40, 24
img = rng.integers(100, 112, (h + 2, w + 2, 4)).astype(np.uint8)
p = img.astype(np.float64)
mid = p[1:-1, 1:-1]
near = [p[1:-1, 2:], p[2:, 1:-1], p[1:-1, :-2], p[:-2, 1:-1]]
total, count = mid.copy(), np.ones_like(mid)
for other in near:
    trial, keep = (mid + other) / 2, True
    for ends in near[0] + near[2], near[1] + near[3]:
        keep = keep & (abs(2 * trial - ends) <= abs(2 * mid - ends))
    total, count = total + keep * trial, count + keep
want = expect(total / count, f32)
wide, out = empty(img.size * 4), empty(want.nbytes)
prg.widen(q, (img.size // 4,), None, wide, up(img))
prg.smooth(q, (w, h), (8, 8), out, wide, i32(w))
check(down(out, want.shape, f32), want, 1e-4)
