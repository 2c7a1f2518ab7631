# record-on: intel
# explain:
# truth: Reading a field back always refreshes it from the populations first.
#   The set-up does so before they have been written, so moments reads
#   never-written memory (line 6) and overwrites the initial density, from
#   which the run then starts.
# causes: uninitialized-memory
# line: 6 7
# source: https://github.com/ProjectPhysX/FluidX3D/commit/ec9f0a9836a743b0a5577d011c74e7bc3cda4780  # noqa: E501
import numpy as np
import pyopencl as cl

from host import FIXED, build, check, down, empty, f32, i32, q, rng, up

SRC = r"""
#define Q 3
__constant float WEIGHT[Q] = {0.25f, 0.5f, 0.25f};
__kernel void moments(__global float *rho, __global const float *f, int n) {
    int i = get_global_id(0);
    float sum = 1;
    for (int d = 0; d < Q; d++) sum += f[d * n + i];
    rho[i] = sum;
}
__kernel void start(__global float *f, __global const float *rho, int n) {
    int i = get_global_id(0);
    for (int d = 0; d < Q; d++) f[d * n + i] = WEIGHT[d] * (rho[i] - 1);
}
__kernel void advance(__global float *next, __global const float *f, int n) {
    int i = get_global_id(0);
    float excess = 0;
    for (int d = 0; d < Q; d++) excess += f[d * n + (i + n + 1 - d) % n];
    for (int d = 0; d < Q; d++) next[d * n + i] = WEIGHT[d] * excess;
}
""".lstrip("\n")
prg = build(SRC)
n = 512
want = 1 + rng.integers(0, 16, n) / 64
rho, f, g = up(want.astype(f32)), empty(3 * n * 4), empty(3 * n * 4)


def density(started):
    if started or not FIXED:
        prg.moments(q, (n,), (64,), rho, f, i32(n))
    return down(rho, n, f32)


field = density(False)
field[100:120] = want[100:120] = 1.5  # place an obstacle's pressure bump
cl.enqueue_copy(q, rho, field)
prg.start(q, (n,), (64,), f, rho, i32(n))
for step in range(4):
    prg.advance(q, (n,), (64,), g, f, i32(n))
    f, g = g, f
    want = (np.roll(want, 1) + 2 * want + np.roll(want, -1)) / 4
check(density(True), want)
