# record-on: intel
# explain: --device portable
# truth: A particle's effect on itself is 0/0 (line 7), which line 8 is meant
#   to discard. -cl-fast-relaxed-math lets the compiler assume that there are
#   no NaNs, so it may drop the test. The report tests with isnormal, which
#   these CPUs keep.
# causes: build-flag non-finite
# line: 7 8
# missed: no line, since watching the operations removes the NaN
# source: https://github.com/hjabird/cvortex/issues/8
import numpy as np

from host import FIXED, build, check, down, empty, f32, q, rng, up

SRC = r"""
float core(float rho) {
    float s = rho * rho + 1;
    return rho * rho * rho * (s + 1.5f) / (s * s * sqrt(s));
}
float3 swirl(float3 gap, float3 spin, float inverse_core) {
    float r = sqrt(dot(gap, gap));
    float3 v = cross(spin, gap) * (core(r * inverse_core) / (r * r * r));
    return isnan(v.x + v.y + v.z) ? (float3)(0) : v;
}
__kernel void induce(__global float *velocity, __global const float *place,
                     __global const float *spin, float inverse_core) {
    __local float3 part[PARTICLES];
    int j = get_local_id(0), i = get_global_id(1);
    part[j] = swirl(vload3(i, place) - vload3(j, place), vload3(j, spin),
                    inverse_core);
    for (int d = PARTICLES / 2; d > 0; d /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (j < d) part[j] += part[j + d];
    }
    if (j == 0) vstore3(part[0], i, velocity);
}
""".lstrip("\n")
n = 64
prg = build(SRC, "-DPARTICLES=%d " % n + (
    "-cl-mad-enable" if FIXED else "-cl-fast-relaxed-math"))
place, spin = rng.uniform(0, 1, (2, n, 3)).astype(f32)
velocity = empty(n * 12)
prg.induce(q, (n, n), (n, 1), velocity, up(place), up(spin), f32(10))
gap = place[:, None].astype(float) - place
s = 100 * (gap * gap).sum(2, keepdims=True) + 1
want = (np.cross(spin, gap) * 1000 * (s + 1.5) / s ** 2.5).sum(1)
check(down(velocity, (n, 3), f32), want, 0.05)
