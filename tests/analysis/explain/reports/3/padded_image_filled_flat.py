# record-on: pocl
# explain: --expect ends=want.npy --kernel row_ends
# truth: The image has padded rows, but the host copies its packed pixels into
#   the mapped buffer in one piece, so row_ends (line 7) finds shifted rows
#   and, at the bottom, never-written memory.
# causes: layout-mismatch uninitialized-memory
# line:
# missed: a pitch that is only a scalar argument is not tested
# source: https://github.com/ARM-software/ComputeLibrary/issues/420
import numpy as np
import pyopencl as cl

from host import FIXED, build, check, ctx, down, empty, expect, i32, mf, q, rng

SRC = r"""
#define ROW(base, y) ((__global const short *)((base) + (y) * stride))
__kernel void row_ends(__global short2 *ends, __global const uchar *image,
                       int width, int stride) {
    int y = get_global_id(0);
    short low = SHRT_MAX, high = SHRT_MIN;
    for (int x = 0; x < width; x++) {
        short v = ROW(image, y)[x];
        low = min(low, v);
        high = max(high, v);
    }
    ends[y] = (short2)(low, high);
}
""".lstrip("\n")
prg = build(SRC)
width, height, pitch = 24, 32, 32
pixels = rng.integers(-3000, 3000, (height, width)).astype(np.int16)
want = expect(np.c_[pixels.min(1), pixels.max(1)], np.int16)
image = cl.Buffer(ctx, mf.READ_WRITE | mf.ALLOC_HOST_PTR, height * pitch * 2)
view, _ = cl.enqueue_map_buffer(q, image, cl.map_flags.WRITE, 0,
                                (height, pitch), np.int16)
if FIXED:
    view[:, :width] = pixels
else:
    view.reshape(-1)[:pixels.size] = pixels.ravel()
view.base.release(q)
ends = empty(height * 4)
prg.row_ends(q, (height,), (8,), ends, image, i32(width), i32(pitch * 2))
check(down(ends, (height, 2), np.int16), want)
