# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: A core and its shell are almost at one point, so taking the bare
#   Coulomb term from the screened one cancels nearly every bit in float. The
#   runtimes round erfc (line 6) differently, within the specification, and
#   that last bit decides the force. The twin computes in double.
# causes: math-accuracy
# line: 6
# source: https://github.com/lammps/lammps/pull/958
import numpy as np

from host import build, check, down, empty, f32, mend, q, rng, up

SRC = r"""
typedef float real;
#define SPLIT ((real)0.3f)
#define TWO_BY_ROOT_PI ((real)1.1283791670955126)
inline real screened(real r, real excluded) {
    real g = SPLIT * r;
    real tail = erfc(g);
    real bell = TWO_BY_ROOT_PI * exp(-g * g);
    real kept = tail + g * bell - excluded;
    return kept / (r * r * r);
}
__kernel void shell_force(__global float4 *force, __global const float4 *core,
                          __global const float4 *shell) {
    int i = get_global_id(0);
    real dx = shell[i].x - core[i].x;
    real dy = shell[i].y - core[i].y;
    real dz = shell[i].z - core[i].z;
    real r = sqrt(fma(dx, dx, fma(dy, dy, dz * dz)));
    real f = core[i].w * shell[i].w * screened(r, 1);
    force[i] = (float4)((float)(f * dx), (float)(f * dy), (float)(f * dz), 0);
}
""".lstrip("\n")
prg = build(mend(SRC, "typedef float", "typedef double"))
n = 256
core = rng.uniform(4, 8, (n, 4)).astype(f32)
shell = (core + rng.normal(0, 0.01, (n, 4))).astype(f32)
core[:, 3], shell[:, 3] = 1.5, -2.5
d = (shell - core)[:, :3].astype(np.float64)
g2 = 0.09 * (d * d).sum(1, keepdims=True)
want = 3.75 * 2 / np.sqrt(np.pi) * 0.027 * (2 / 3 - 0.4 * g2) * d
force = empty(n * 16)
prg.shell_force(q, (n,), (64,), force, up(core), up(shell))
check(down(force, (n, 4), f32)[:, :3], want, 1e-7)
