# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: depth_span is correct, but PoCL 3.1 miscompiles its reduction, a loop
#   with a barrier and a test of the local id, which Intel gets right. The twin
#   avoids that shape with a serial fold.
# causes: miscompile
# line:
# source: https://github.com/pocl/pocl/issues/1390
import numpy as np

from host import FIXED, build, check, down, empty, f32, q, rng, u32, up

SRC = r"""
#define GROUP 128
#define ME get_local_id(0)
#define CREW get_local_size(0)
inline float2 widen(float2 a, float2 b) {
    return (float2)(min(a.x, b.x), max(a.y, b.y));
}
__kernel void depth_span(__global float2 *span, __global const float *depth,
                         uint n) {
    __local float2 spans[GROUP];
    float2 own = (float2)(FLT_MAX, -FLT_MAX);
    for (uint i = ME; i < n; i += CREW) own = widen(own, (float2)(depth[i]));
    spans[ME] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
#if SERIAL
    for (uint k = 0; k < CREW; k++) own = widen(own, spans[k]);
#else
    for (uint gap = 1; gap < CREW; gap *= 2) {
        if (ME + gap < CREW && ME % (2 * gap) == 0)
            spans[ME] = widen(spans[ME], spans[ME + gap]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    own = spans[0];
#endif
    if (ME == 0) *span = own;
}
__kernel void above_floor(__global float *depth,
                          __global const float2 *span) {
    depth[get_global_id(0)] -= span->x;
}
""".lstrip("\n")
prg = build(SRC, "-DSERIAL=%d" % FIXED)
n = 3000
depth = rng.normal(0, 9, n).astype(f32)
span, dd = empty(8), up(depth)
prg.depth_span(q, (128,), (128,), span, dd, u32(n))
prg.above_floor(q, (n,), None, dd, span)
check(np.r_[down(span, 2, f32), down(dd, n, f32)],
      np.r_[depth.min(), depth.max(), depth - depth.min()])
