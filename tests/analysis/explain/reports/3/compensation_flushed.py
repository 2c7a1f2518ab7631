# record-on: pocl
# explain: --add-flags -cl-denorms-are-zero
# truth: Harmless: on rows of tiny entries the error terms of the compensated
#   sum (lines 4 to 7) are subnormal, so a device that flushes them (the flag
#   stands for one) loses the compensation. Latent on CPUs without the flag.
# causes: denormals build-flag
# line: 4 5 6 7 17 19
# source: https://github.com/clMathLibraries/clSPARSE/commit/ee78e57344f32d77055b1b37ae223a33a73f3f10  # noqa: E501
import numpy as np

from host import FIXED, build, check, down, empty, f32, i32, q, rng, up

SRC = r"""
#pragma OPENCL FP_CONTRACT OFF
inline float add_exactly(float sum, float term, float *lost) {
    float next = sum + term;
    float taken = next - sum;
    float from_sum = sum - (next - taken);
    float from_term = term - taken;
    *lost += from_sum + from_term;
    return next;
}
__kernel void careful_rows(__global float *y, __global const float *values,
                           __global const int *columns,
                           __global const float *x, int width) {
    int row = get_global_id(0);
    float sum = 0, lost = 0;
    for (int e = row * width; e < (row + 1) * width; e++) {
        float term = values[e] * LIFT * x[columns[e]];
        sum = add_exactly(sum, term, &lost);
    }
    y[row] = (sum + lost) / LIFT;
}
""".lstrip("\n")
prg = build(SRC, "-DLIFT=" + ("0x1p40f" if FIXED else "1.0f"))
n, width = 256, 40
values = rng.uniform(1, 2, (n, width)) * rng.choice([-1, 1], (n, width))
values[::4] *= 1e-33
values = values.astype(f32)
columns = rng.integers(0, n, (n, width)).astype(i32)
x = rng.uniform(1, 2, n).astype(f32)
y = empty(n * 4)
prg.careful_rows(q, (n,), (32,), y, up(values), up(columns), up(x),
                 i32(width))
want = (values * x[columns]).sum(1, dtype=np.float64).astype(f32)
check(down(y, n, f32), want)
