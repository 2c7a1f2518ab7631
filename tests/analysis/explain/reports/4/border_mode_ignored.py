# record-on: intel
# explain: --expect patches=want.npy --kernel cut_patch
# truth: The host asks for repeated edges with a define, but the sampler of the
#   3D kernel has its addressing mode written out, so patches that overhang the
#   volume get zeros.
# causes: unexplained
# line:
# source: https://github.com/maweigert/gputools/commit/73a4dee76a119f94d8163781a85b691fd080d506  # noqa: E501
import numpy as np
import pyopencl as cl

from host import (build, check, ctx, down, empty, expect, f32, i32, mend, mf,
                  q, rng, up)

SRC = r"""
#ifndef BORDER
#define BORDER CLK_ADDRESS_CLAMP
#endif
__constant sampler_t voxels = CLK_NORMALIZED_COORDS_FALSE |
                              CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
__kernel void cut_patch(__global float2 *patches, read_only image3d_t volume,
                        __global const int4 *corners) {
    int x = get_global_id(0), y = get_global_id(1);
    int z = get_global_id(2) % SIDE, patch = get_global_id(2) / SIDE;
    int4 at = corners[patch] + (int4)(x, y, z, 0);
    float v = read_imagef(volume, voxels, at).x;
    patches[((patch * SIDE + z) * SIDE + y) * SIDE + x] = (float2)(v, 0);
}
""".lstrip("\n")
side, block, margin = 8, 4, 2
prg = build(mend(SRC, "CLK_ADDRESS_CLAMP |", "BORDER |"),
            "-DSIDE=%d -DBORDER=CLK_ADDRESS_CLAMP_TO_EDGE" % side)
volume = rng.uniform(1, 2, (8, 8, 12)).astype(f32)
image = cl.Image(ctx, mf.READ_ONLY | mf.COPY_HOST_PTR,
                 cl.ImageFormat(cl.channel_order.R, cl.channel_type.FLOAT),
                 volume.shape[::-1], hostbuf=volume)
starts = [(x, y, z) for z in range(0, 8, block) for y in range(0, 8, block)
          for x in range(0, 12, block)]
corners = np.pad(np.array(starts, i32) - margin, ((0, 0), (0, 1)))
p = np.pad(volume, margin, "edge")
real = np.array([p[z:z + side, y:y + side, x:x + side] for x, y, z in starts])
want = expect(np.stack([real, 0 * real], -1), f32)
patches = empty(want.nbytes)
prg.cut_patch(q, (side, side, side * len(starts)), None, patches, image,
              up(corners))
check(down(patches, want.shape, f32), want)
