# record-on: pocl
# explain:
# truth: The host passes the global size (6144) as the work-group size of
#   keep_strongest; PoCL refuses the launch, the error is ignored, and old
#   contents are read back.
# causes: failed-call
# line:
import numpy as np
import pyopencl as cl

from host import (FIXED, build, ceil_to, check, down, empty, f32, i32, q, rng,
                  up)

SRC = r"""
__kernel void response(__global float *score, __global const float2 *grad, int n) {
    int i = get_global_id(0);
    if (i < n) score[i] = fmin(fabs(grad[i].x), fabs(grad[i].y));
}
__kernel void keep_strongest(__global float *kept, __global const float *score,
                             __global const int *order, int n) {
    int i = get_global_id(0);
    if (i < n) kept[i] = score[order[i]];
}
""".lstrip("\n")  # noqa: E501
prg = build(SRC)
n, keep = 20000, 6000
grad = rng.standard_normal((n, 2)).astype(f32)
score = empty(n * 4)
prg.response(q, (ceil_to(n, 256),), (256,), score, up(grad), i32(n))
s = down(score, n, f32)
order = np.argsort(-s)[:keep].astype(i32)
kept = up(np.zeros(keep, f32))
total = ceil_to(keep, 256)
try:  # stands for C code that drops the return value
    prg.keep_strongest(q, (total,), (256 if FIXED else total,), kept, score,
                       up(order), i32(keep))
except cl.Error:
    pass
check(down(kept, keep, f32), s[order])
