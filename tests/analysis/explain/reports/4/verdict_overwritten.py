# record-on: pocl
# explain:
# against: fixed
# truth: The host decides on convergence, but before asking it refreshes all of
#   the equation's attributes from the device's copy, which overwrites its own
#   verdict. The loop runs to its limit and the pressure is relaxed too often.
#   No kernel is at fault.
# causes: host-choice
# line:
# source: https://github.com/pypr/pysph/commit/aaa8f1ef24d44badfb8cb522b1e62715c278919a  # noqa: E501
import numpy as np
import pyopencl as cl

from host import FIXED, build, check, down, empty, f32, i32, q, rng, up

SRC = r"""
typedef struct { float omega; int done; } Equation;
__kernel void residual(__global float *r, __global const float *p,
                       __global const float *load, int n) {
    int i = get_global_id(0);
    r[i] = load[i] + 0.25f * (p[(i + n - 1) % n] + p[(i + 1) % n]) - p[i];
}
__kernel void correct(__global float *p, __global const float *r,
                      __global const Equation *eq) {
    int i = get_global_id(0);
    p[i] += eq->omega * r[i];
}
""".lstrip("\n")
prg = build(SRC)
residual, correct = prg.residual, prg.correct
n, limit, enough = 256, 12, 0.2
load = rng.uniform(0, 1, n).astype(f32)
equation = np.array([(0.5, 0)], [("omega", f32), ("done", i32)])
p, r, rhs, eq = up(np.zeros(n, f32)), empty(n * 4), up(load), up(equation)
for _ in range(limit):
    residual(q, (n,), (64,), r, p, rhs, i32(n))
    correct(q, (n,), (64,), p, r, eq)
    equation["done"] = np.abs(down(r, n, f32)).max() < enough
    if not FIXED:
        cl.enqueue_copy(q, equation, eq)
    if equation["done"][0]:
        break
want = np.zeros(n)
for _ in range(limit):
    rest = load + (np.roll(want, 1) + np.roll(want, -1)) / 4 - want
    want += rest / 2
    if np.abs(rest).max() < enough:
        break
check(down(p, n, f32), want, 1e-5)
