# record-on: intel
# explain: --expect result=want.npy --kernel well_pairs
# truth: The kernel scales both force and energy of bonded neighbours by their
#   special factor; the reference implementation scales the force only.
# causes: unexplained
# line:
# source: https://github.com/lammps/lammps/pull/2313
import numpy as np

from host import (build, check, down, empty, expect, f32, i32, mend, q, rng,
                  u32, up)

SRC = r"""
#define KIND(entry) ((entry) >> 30)
#define ATOM(entry) ((entry) & 0x3fffffffu)
inline float well(float r2, float depth) { return -depth * exp(-0.25f * r2); }
__kernel void pack(__global float4 *atom, __global const float *xyz,
                   __global const float *depth) {
    int i = get_global_id(0);
    atom[i] = (float4)(vload3(i, xyz), depth[i]);
}
__kernel void well_pairs(__global float4 *result, __global const float4 *atom,
                         __global const uint *list, __constant float *special,
                         int length) {
    int i = get_global_id(0);
    float3 force = 0;
    float energy = 0;
    for (int k = 0; k < length; k++) {
        uint entry = list[i * length + k];
        float factor = special[KIND(entry)];
        float4 other = atom[ATOM(entry)];
        float3 d = atom[i].xyz - other.xyz;
        float e = well(dot(d, d), atom[i].w * other.w);
        force += 0.5f * factor * e * d;
        energy += factor * e;
    }
    result[i] = (float4)(force, 0.5f * energy);
}
""".lstrip("\n")
prg = build(mend(SRC, "energy += factor * e", "energy += e"))
n, steps = 128, np.array([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5])
xyz = rng.normal(0, 0.6, (n, 3)).cumsum(0).astype(f32)
depth, special = rng.uniform(0.5, 1, n).astype(f32), f32([1, 0, 0.25, 0.5])
other = (np.arange(n)[:, None] + steps) % n
kind = np.where(abs(steps) < 4, abs(steps), 0)
d = xyz[:, None].astype(np.float64) - xyz[other]
e = -depth[:, None] * depth[other] * np.exp(-(d * d).sum(2) / 4)
force = ((special[kind] * e)[..., None] * d).sum(1)
want = expect(np.c_[force, e.sum(1)] / 2, f32)
atom, result = empty(n * 16), empty(n * 16)
prg.pack(q, (n,), (32,), atom, up(xyz), up(depth))
prg.well_pairs(q, (n,), (32,), result, atom,
               up((other | kind << 30).astype(u32)), up(special), i32(10))
check(down(result, (n, 4), f32), want, 1e-5)
