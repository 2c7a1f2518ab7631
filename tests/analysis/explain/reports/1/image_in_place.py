# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: The host passes one image as both the read_only source and the
#   write_only target of to_opponent (lines 14, 15), which is undefined; the
#   fault is latent on CPUs.
# causes: undefined-operation data-race
# line:
# source: https://github.com/darktable-org/darktable/pull/21848
import numpy as np
import pyopencl as cl

from host import FIXED, build, check, ctx, f32, mf, q, rng

SRC = r"""
__constant sampler_t NEAREST = CLK_NORMALIZED_COORDS_FALSE
    | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
inline float4 opponent(float4 p) {
    return (float4)(0.25f * (p.x + p.z) + 0.5f * p.y,
                    p.x - p.y, p.z - p.y, p.w);
}
__kernel void expose(read_only image2d_t in, write_only image2d_t out,
                     float gain) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, gain * read_imagef(in, NEAREST, at));
}
__kernel void to_opponent(read_only image2d_t in, write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 p = read_imagef(in, NEAREST, at);
    write_imagef(out, at, opponent(p));
}
""".lstrip("\n")
prg = build(SRC)
w, h = 64, 40
rgba = (rng.integers(0, 256, (h, w, 4)) / 256).astype(f32)
form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
first, work, spare = (cl.Image(ctx, mf.READ_WRITE, form, shape=(w, h))
                      for _ in range(3))
cl.enqueue_copy(q, first, rgba, origin=(0, 0), region=(w, h))
prg.expose(q, (w, h), None, first, work, f32(2))
target = spare if FIXED else work
prg.to_opponent(q, (w, h), None, work, target)
got = np.empty_like(rgba)
cl.enqueue_copy(q, got, target, origin=(0, 0), region=(w, h))
r, g, b, a = np.moveaxis(2 * rgba, 2, 0)
check(got, np.stack([(r + b) / 4 + g / 2, r - g, b - g, a], 2))
