# record-on: pocl
# explain:
# truth: One macro switches on the parameter offsets of both atoms and bonds.
#   With offsets for bonds only, the atoms' index table is allocated but never
#   uploaded, and line 13 reads it for loop bounds. It crashes on both
#   runtimes, but is latent where fresh memory is zero.
# causes: uninitialized-memory
# line: 13 14 15
# source: https://github.com/openmm/openmm/commit/6eabb453304f6acf7ab8e5e98bd42a7a73b6bfe0  # noqa: E501
import numpy as np

from host import build, check, down, empty, f32, i32, mend, q, rng, up

SRC = r"""
inline float2 shifted(float2 p, float4 change, __global const float *knob) {
    return p + knob[(int)change.w & 1] * change.xy;
}
__kernel void refresh(__global float2 *atoms, __global float2 *bonds,
                      __global const float2 *base, __global const float *knob,
                      __global const int *atom_first,
                      __global const float4 *atom_change,
                      __global const int *bond_first,
                      __global const float4 *bond_change, int na, int nb) {
    for (int i = get_global_id(0); i < na; i += get_global_size(0)) {
        float2 p = base[i];
#ifdef ANY_CHANGES
        int first = atom_first[i], last = atom_first[i + 1];
        for (int j = first; j < last; j++)
            p = shifted(p, atom_change[j], knob);
#endif
        atoms[i] = p;
    }
    for (int i = get_global_id(0); i < nb; i += get_global_size(0)) {
        float2 p = base[na + i];
#if defined(ANY_CHANGES)
        for (int j = bond_first[i]; j < bond_first[i + 1]; j++)
            p = shifted(p, bond_change[j], knob);
#endif
        bonds[i] = p;
    }
}
""".lstrip("\n")
prg = build(mend(SRC, "#ifdef ANY_CHANGES", "#ifdef ATOM_CHANGES"),
            "-DANY_CHANGES")
na, nb = 300, 120
base = rng.integers(1, 64, (na + nb, 2)).astype(f32)
change = rng.integers(0, 2, (nb // 3, 4)).astype(f32)
first = (np.arange(nb + 1) + 2) // 3
atoms, bonds = empty(na * 8), empty(nb * 8)
tables = [empty((na + 1) * 4), empty(16), up(first.astype(i32)), up(change)]
refresh, got, want = prg.refresh, [], []
for knob in f32([[0, 1], [0.5, 0.5], [1, 0.25]]):
    refresh(q, (128,), (32,), atoms, bonds, up(base), up(knob), *tables,
            i32(na), i32(nb))
    got += [down(atoms, (na, 2), f32), down(bonds, (nb, 2), f32)]
    want.append(base.copy())
    want[-1][na::3] += knob[change[:, 3].astype(int), None] * change[:, :2]
check(np.concatenate(got), np.concatenate(want))
