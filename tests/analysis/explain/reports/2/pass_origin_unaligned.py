# record-on: intel
# explain:
# truth: The host rounds the stride between passes to 16 bytes, not to the
#   device's base address alignment. At this resolution clCreateSubBuffer
#   fails, the error is only logged, and a kernel writes through the null
#   handle.
# causes: failed-call
# line:
# source: https://github.com/blender/cycles/commit/6bea4a4ac0488960b61afbc546c8a2b3abe81edc  # noqa: E501
import numpy as np
import pyopencl as cl

from host import (FIXED, build, ceil_to, check, dev, down, empty, f32, i32, q,
                  rng, up)

SRC = r"""
inline float brightness(float4 c) { return 0.25f * (c.x + c.z) + 0.5f * c.y; }
__kernel void split_passes(__global float *mean, __global float *spread,
                           __global const float4 *even,
                           __global const float4 *odd) {
    int i = get_global_id(0);
    float a = brightness(even[i]), b = brightness(odd[i]);
    mean[i] = 0.5f * (a + b);
    spread[i] = 0.25f * (a - b) * (a - b);
}
__kernel void upper_bound(__global float *out, __global const float *passes,
                          int stride) {
    int i = get_global_id(0);
    out[i] = passes[i] + 2 * sqrt(passes[stride + i]);
}
""".lstrip("\n")
prg = build(SRC)
n = 45 * 30
stride = ceil_to(n, dev.mem_base_addr_align // 32 if FIXED else 4)
passes = up(np.zeros(2 * stride, f32))


def one_pass(number):
    try:
        return passes.get_sub_region(number * stride * 4, n * 4)
    except cl.Error as error:
        print("denoiser:", error, flush=True)


halves = rng.integers(0, 64, (2, n, 4)).astype(f32)
mean, spread, out = one_pass(0), one_pass(1), empty(n * 4)
prg.split_passes(q, (n,), None, mean, spread, up(halves[0]), up(halves[1]))
prg.upper_bound(q, (n,), None, out, passes, i32(stride))
a, b = halves @ [0.25, 0.5, 0.25, 0]
check(down(out, n, f32), (a + b) / 2 + abs(a - b), 1e-4)
