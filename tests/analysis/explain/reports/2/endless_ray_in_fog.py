# record-on: pocl
# explain:
# truth: Rays that hit nothing have the length INFINITY, by design. In a medium
#   that is clear in one channel, line 3 multiplies that by zero, and the NaN
#   reaches the film.
# causes: non-finite
# line: 3
# source: https://github.com/LuxCoreRender/LuxCore/commit/c4e4c19d0658d25ba43d6dcef6594c7756f5174a  # noqa: E501
import numpy as np

from host import build, check, down, empty, f32, mend, q, rng, up

SRC = r"""
inline float3 through(float3 density, float span) {
    if (all(density == 0)) return 1;
    float3 depth = span * density;
    return exp(-depth);
}
__kernel void trace(__global float *span, __global const float4 *direction,
                    float height) {
    int i = get_global_id(0);
    float down = -direction[i].z;
    span[i] = down > 0 ? height / down : INFINITY;
}
__kernel void expose(__global float4 *film, __global const float *span,
                     float4 density, float4 light) {
    int i = get_global_id(0);
    film[i] += (float4)(light.xyz * through(density.xyz, span[i]), 1);
}
""".lstrip("\n")
prg = build(mend(SRC, "    float3 depth",
                 "    if (isinf(span)) return 0;\n    float3 depth"))
n = 512
density, light = f32([0.4, 0.1, 0, 0]), f32([1, 0.9, 0.8, 0])
film, span = up(np.zeros((n, 4), f32)), empty(n * 4)
trace, expose, want = prg.trace, prg.expose, np.zeros((n, 3))
for sample in range(3):
    direction = rng.normal(-1.2, 0.6, (n, 4)).astype(f32)
    trace(q, (n,), (64,), span, up(direction), f32(2))
    expose(q, (n,), (64,), film, span, density, light)
    hit = direction[:, 2] < 0
    want[hit] += light[:3] * np.exp(2 / direction[hit, 2:3] * density[:3])
check(down(film, (n, 4), f32)[:, :3], want, 1e-5)
