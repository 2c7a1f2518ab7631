# record-on: intel
# explain:
# truth: A site without interaction parameters comes to lie on an atom. The
#   small term added to the squared distance keeps its sixth inverse power
#   finite, but the product at line 5 overflows, and the zero coefficient then
#   turns it into NaN.
# causes: non-finite
# line: 5 6
# source: https://github.com/gromacs/gromacs/commit/fcc7c4c4c3891aa2db8cd45904797b5f152e1e6f  # noqa: E501
import numpy as np

from host import build, check, down, empty, f32, i32, mend, q, up

SRC = r"""
#define TINY_R2 1e-12f
inline float pair_scale(float r2, float c6, float c12) {
    float inv2 = 1.0f / r2;
    float inv6 = inv2 * inv2 * inv2;
    float inv12 = inv6 * inv6;
    return (12 * c12 * inv12 - 6 * c6 * inv6) * inv2;
}
__kernel void place_sites(__global float4 *x, __global const float4 *start,
                          __global const float4 *drift, float t) {
    int i = get_global_id(0);
    x[i] = start[i] + t * drift[i];
}
__kernel void forces(__global float4 *f, __global const float4 *x, int n) {
    int i = get_global_id(0);
    float3 sum = 0;
    for (int j = 0; j < n; j++) {
        float3 d = x[i].xyz - x[j].xyz;
        float r2 = dot(d, d), c = x[i].w * x[j].w;
        if (j == i || r2 > 3.0f) continue;
        r2 += TINY_R2;
        sum += d * pair_scale(r2, c, 0.5f * c);
    }
    f[i] = (float4)(sum, 0);
}
""".lstrip("\n")
prg = build(mend(SRC, "r2 += TINY_R2", "r2 = fmax(r2, 1e-6f)"))
n = 64
start, drift = np.ones((n, 4), f32), np.zeros((n, 4), f32)
start[:, :3] = np.indices((4, 4, 4)).reshape(3, n).T * 1.125
start[21, 3], drift[21, 2] = 0, 1.125 / 4
x, f, starts, drifts = empty(n * 16), empty(n * 16), up(start), up(drift)
place_sites, forces, got, want = prg.place_sites, prg.forces, [], []
for t in range(6):
    place_sites(q, (n,), (16,), x, starts, drifts, f32(t))
    forces(q, (n,), (16,), f, x, i32(n))
    got.append(down(f, (n, 4), f32)[:, :3])
    p = (start + t * drift).astype(np.float64)
    d = p[:, None, :3] - p[:, :3]
    r2 = (d * d).sum(2)
    c = np.outer(p[:, 3], p[:, 3]) * (r2 > 0) * (r2 <= 3)
    r2[c == 0] = 1
    want.append(((6 * c * (r2 ** -7 - r2 ** -4))[..., None] * d).sum(1))
check(np.array(got), np.array(want), 1e-4)
