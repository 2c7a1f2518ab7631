# record-on: intel
# explain: --device portable
# truth: Rounding, magnified: at small angles the terms of the structure factor
#   (lines 6 to 9) cancel almost wholly in float, so the last bit of the sine
#   and cosine (line 4), or a fused product, decides the result, and devices
#   disagree. The twin computes in double, which the report finds sound. The
#   formula is a simpler one than the report's.
# causes: math-accuracy contraction
# line: 4 6 7 8 9
# source: https://github.com/SasView/sasview/issues/511
import numpy as np

from host import FIXED, build, check, down, empty, f32, q, up

SRC = r"""
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef REAL real;
real correlation(real x, real a, real b, real g) {
    real s = sin(x), c = cos(x);
    real x2 = x * x, x3 = x2 * x, x4 = x2 * x2;
    real first = (s - x * c) / x3;
    real second = (2 * x * s + (2 - x2) * c - 2) / x4;
    real third = ((12 * x2 - x4 - 24) * c + (4 * x3 - 24 * x) * s
                  + 24) / (x4 * x2);
    return a * first + b * second + g * third;
}
__kernel void structure(__global float *factor, __global const float *k,
                        float diameter, float filled, float a, float b) {
    int i = get_global_id(0);
    real c = correlation((real)k[i] * diameter, a, b, (real)filled * a / 2);
    factor[i] = 1 / (1 + 24 * c * filled);
}
""".lstrip("\n")
prg = build(SRC, "-DREAL=" + ("double" if FIXED else "float"))
n, diameter, filled = 256, 64, 0.25
a = (1 + 2 * filled) ** 2 / (1 - filled) ** 4
b = -6 * filled * (1 + filled / 2) ** 2 / (1 - filled) ** 4
k = np.geomspace(0.001, 0.3, n).astype(f32)
factor = empty(n * 4)
prg.structure(q, (n,), (64,), factor, up(k), f32(diameter), f32(filled),
              f32(a), f32(b))
r, weight = np.polynomial.legendre.leggauss(48)
r = (r + 1) / 2
inside = (a + b * r + filled * a / 2 * r ** 3) * r * r * weight / 2
c = np.sinc(np.outer(k, r) * diameter / np.pi) @ inside
check(down(factor, n, f32), 1 / (1 + 24 * filled * c), 1e-4)
