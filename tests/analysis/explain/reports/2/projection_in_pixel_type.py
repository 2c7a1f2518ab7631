# record-on: pocl
# explain: --expect flat=want.npy --kernel mean_along_z
# truth: The sum over the slices has the type of the input's pixels, so for a
#   stack of bytes line 12 narrows it to 8 bits and it wraps.
# causes: undefined-operation
# line: 10 12
# source: https://github.com/clEsperanto/clij-opencl-kernels/commit/d5615e5d3c3e5969a71b19ea1a3b72d1b4ba1cbc  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, f32, i32, mend, q, rng, up

SRC = r"""
#define VOXEL(p, x, y, z) p[((z) * HEIGHT + (y)) * WIDTH + (x)]
__kernel void less_background(__global PIXEL *clean, __global const PIXEL *raw,
                              int level) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    VOXEL(clean, x, y, z) = max(VOXEL(raw, x, y, z) - level, 0);
}
__kernel void mean_along_z(__global float *flat, __global const PIXEL *stack,
                           int depth) {
    int x = get_global_id(0), y = get_global_id(1);
    PIXEL sum = 0;
    for (int z = 0; z < depth; z++)
        sum = sum + VOXEL(stack, x, y, z);
    VOXEL(flat, x, y, 0) = (float)sum / depth;
}
""".lstrip("\n")
w, h, depth = 40, 32, 8
prg = build(mend(SRC, "PIXEL sum", "float sum"),
            "-DPIXEL=uchar -DWIDTH=%d -DHEIGHT=%d" % (w, h))
y, x = np.indices((h, w))
glow = 180 * np.exp(-((x - 22) ** 2 + (y - 14) ** 2) / 50)
raw = (glow + rng.integers(5, 30, (depth, h, w))).astype(np.uint8)
want = expect((raw.astype(int) - 12).clip(0).mean(0), f32)
clean, flat = empty(raw.size), empty(w * h * 4)
prg.less_background(q, (w, h, depth), None, clean, up(raw), i32(12))
prg.mean_along_z(q, (w, h), None, flat, clean, i32(depth))
check(down(flat, (h, w), f32), want)
