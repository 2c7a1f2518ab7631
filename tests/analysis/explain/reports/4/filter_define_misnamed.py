# record-on: pocl
# explain: --expect out=want.npy --kernel zoom
# truth: The host selects nearest-neighbour zoom with a define whose name the
#   kernel does not test, so labels are interpolated linearly.
# causes: unexplained
# line:
# source: https://github.com/maweigert/gputools/commit/ed18b250789a9ea16887436867313ba15abddcca  # noqa: E501
import numpy as np
import pyopencl as cl

from host import FIXED, build, check, ctx, down, empty, expect, f32, mf, q, rng

SRC = r"""
#ifdef PICK_NEAREST
#define FILTER CLK_FILTER_NEAREST
#else
#define FILTER CLK_FILTER_LINEAR
#endif
__constant sampler_t lookup =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | FILTER;
#define MIDDLE(d) ((get_global_id(d) + 0.5f) / get_global_size(d))
__kernel void zoom(__global float *out, read_only image3d_t labels) {
    size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);
    float4 at = (float4)(MIDDLE(0), MIDDLE(1), MIDDLE(2), 0);
    out[row * get_global_size(0) + get_global_id(0)] =
        read_imagef(labels, lookup, at).x;
}
""".lstrip("\n")
modes = {"linear": "-DZOOM_FILTER=CLK_FILTER_LINEAR",
         "nearest": "-DZOOM_FILTER=CLK_FILTER_NEAREST"}
if FIXED:
    modes = {"linear": "", "nearest": "-DPICK_NEAREST"}
prg = build(SRC, modes["nearest"])
labels = rng.integers(0, 6, (4, 8, 8)).astype(f32)
image = cl.Image(ctx, mf.READ_ONLY | mf.COPY_HOST_PTR,
                 cl.ImageFormat(cl.channel_order.R, cl.channel_type.FLOAT),
                 labels.shape[::-1], hostbuf=labels)
want = expect(np.kron(labels, np.ones((2, 2, 2))), f32)
out = empty(want.nbytes)
prg.zoom(q, want.shape[::-1], None, out, image)
check(down(out, want.shape, f32), want)
