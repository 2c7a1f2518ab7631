# record-on: pocl
# explain:
# against: fixed
# truth: The host builds the model of a chain in float, where two large terms
#   cancel at small angles and the intensity is far off. The repaired run marks
#   the model as unfit for float, and so builds and feeds it in double.
# causes: host-choice
# line:
# missed: results of different types are not compared
# source: https://github.com/SasView/sasmodels/pull/719
import numpy as np

from host import FIXED, build, check, down, empty, f32, i32, q, up

SRC = r"""
#if BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#else
typedef float real;
#endif
real chain(real x, int beads) {
    real link = sin(x) / x, rest = 1 - link;
    real ends = 2 * link * (1 - pown(link, beads)) / (beads * rest * rest);
    return (1 + link) / rest - ends;
}
__kernel void intensity(__global real *out, __global const real *k,
                        __global const real *spacings, int count, int beads) {
    int i = get_global_id(0);
    real sum = 0;
    for (int j = 0; j < count; j++)
        sum += chain(k[i] * spacings[j], beads);
    out[i] = sum / count;
}
""".lstrip("\n")
model = {"beads": 20, "single": not FIXED}
real = f32 if model["single"] else np.float64
prg = build(SRC, "-DBITS=%d" % np.finfo(real).bits)
n, beads = 128, model["beads"]
k, spacings = np.geomspace(2e-4, 0.2, n), np.array([9.0, 10.0, 11.0])
out = empty(n * real().itemsize)
prg.intensity(q, (n,), (32,), out, up(k.astype(real)),
              up(spacings.astype(real)), i32(3), i32(beads))
link = np.sinc(np.outer(k, spacings) / np.pi)
want = 1 + 2 * sum((1 - m / beads) * link ** m for m in range(1, beads))
check(down(out, n, real), want.mean(1), 1e-3)
