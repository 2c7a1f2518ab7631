# record-on: pocl
# explain:
# truth: Far in the lower tail exp(-z) overflows (line 3), the probability
#   becomes 0, and the gradient, density over probability (line 16), is
#   infinite or 0 / 0.
# causes: non-finite
# line: 3 16
# source: https://github.com/stan-dev/math/pull/3398
import numpy as np

from host import build, check, down, empty, mend, q, rng, up

SRC = r"""
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
inline double sigmoid(double z) {
    return 1 / (1 + exp(-z));
}
inline double log_density(double z) {
    return -fabs(z) - 2 * log1p(exp(-fabs(z)));
}
__kernel void standardise(__global double *z, __global const double *y,
                          double centre, double scale) {
    int i = get_global_id(0);
    z[i] = (y[i] - centre) / scale;
}
__kernel void slopes(__global double *slope, __global const double *z,
                     double scale) {
    int i = get_global_id(0);
    double ratio = exp(log_density(z[i])) / sigmoid(z[i]);
    slope[i] = ratio / scale;
}
""".lstrip("\n")
prg = build(mend(SRC, "exp(log_density(z[i])) / sigmoid(z[i])",
                 "sigmoid(-z[i])"))
n, centre, scale = 640, np.float64(2), np.float64(0.125)
y = rng.normal(2, 0.5, n)
y[[37, 300, 511]] = -95, -120, -260
z, slope = empty(n * 8), empty(n * 8)
prg.standardise(q, (n,), (64,), z, up(y), centre, scale)
prg.slopes(q, (n,), (64,), slope, z, scale)
want = 1 / (1 + np.exp((y - centre) / scale)) / scale
check(down(slope, n, np.float64), want, 1e-12)
