# record-on: pocl
# explain: --expect force=want.npy --kernel pair_forces
# truth: The preprocessor tests MESH_DISPERSION before the lines that derive it
#   from the build options, so this flavour leaves out the mesh correction of
#   excluded pairs.
# causes: unexplained
# line:
# source: https://github.com/gromacs/gromacs/commit/5e2603c92a63ae722b8396a5078b41077ec9ef49  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, f32, mend, q, rng, u32, up

SRC = r"""
#if defined MESH_CHARGES || defined MESH_DISPERSION
#define CORRECT_EXCLUDED
#endif
#if defined MESH_GEOMETRIC || defined MESH_ARITHMETIC
#define MESH_DISPERSION
#endif
#define CLUSTER 16
inline float mesh_part(float r2, float c) { return c * exp(-0.5f * r2); }
__kernel void pair_forces(__global float4 *force, __global const float4 *atom,
                          __global const uint *allowed) {
    int i = get_global_id(0), first = i / CLUSTER * CLUSTER;
    float4 me = atom[i];
    float3 sum = 0;
    for (int k = 0; k < CLUSTER; k++) {
        float on = (allowed[i] >> k) & 1;
#ifdef CORRECT_EXCLUDED
        if (first + k == i) continue;
#else
        if (on == 0) continue;
#endif
        float4 other = atom[first + k];
        float3 d = me.xyz - other.xyz;
        float r2 = dot(d, d), c = me.w * other.w, s = 1 / (1 + r2);
        float f = -on * c * s * s * s;
#ifdef MESH_DISPERSION
        f += mesh_part(r2, c);
#endif
        sum += f * d;
    }
    force[i] = (float4)(sum, 0);
}
""".lstrip("\n")
rows = SRC.splitlines(True)
prg = build(mend(SRC, "".join(rows[:6]), "".join(rows[3:6] + rows[:3])),
            "-DMESH_GEOMETRIC")
atom = rng.uniform(0.5, 3, (12, 16, 4)).astype(f32)
k = np.arange(16)
on = abs(k[:, None] - k) > 1
a = atom.astype(np.float64)
d = a[:, :, None, :3] - a[:, None, :, :3]
r2, c = (d * d).sum(3), a[:, :, None, 3] * a[:, None, :, 3]
f = c * (np.exp(-r2 / 2) - on / (1 + r2) ** 3)
want = expect(np.pad((f[..., None] * d).sum(2), ((0, 0), (0, 0), (0, 1))), f32)
force, allowed = empty(atom.nbytes), np.tile(on @ (1 << k), 12).astype(u32)
prg.pair_forces(q, (192,), (32,), force, up(atom), up(allowed))
check(down(force, atom.shape, f32), want, 1e-4)
