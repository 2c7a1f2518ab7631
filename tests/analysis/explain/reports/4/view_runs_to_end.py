# record-on: intel
# explain: --expect mean=want.npy --kernel average_frames
# truth: The target view of a copy between buffers is made from an offset
#   alone, so it reaches to the buffer's end and sets the copy's length.
#   Replacing one frame of the history also overwrites all later ones. No
#   access leaves a buffer, and no kernel is at fault.
# causes: unexplained
# line:
# source: https://github.com/m4rs-mt/ILGPU/commit/0ad7a64bf2a5c76bb26d3ebbf7d4dcfb311294c9  # noqa: E501
import numpy as np
import pyopencl as cl

from host import FIXED, build, check, down, empty, expect, f32, i32, q, rng, up

SRC = r"""
__kernel void expose(__global float *frames, __global const uchar *raw,
                     float gain) {
    int i = get_global_id(0);
    frames[i] = raw[i] * gain;
}
__kernel void average_frames(__global float *mean,
                             __global const float *history, int depth) {
    int i = get_global_id(0), pixels = get_global_size(0);
    float sum = 0;
    for (int f = 0; f < depth; f++)
        sum += history[f * pixels + i];
    mean[i] = sum / depth;
}
""".lstrip("\n")
prg = build(SRC)


def copy_into(target, offset, source, length):
    extent = length if FIXED else target.size - offset
    cl.enqueue_copy(q, target, source, byte_count=extent, dst_offset=offset)


pixels, depth, slot = 256, 8, 5
old = rng.integers(0, 128, (depth, pixels)).astype(f32)
raw = rng.integers(0, 256, (4, pixels)).astype(np.uint8)
history, fresh, mean = up(old), empty(raw.size * 4), empty(pixels * 4)
old[slot] = raw[0] / 2
want = expect(old.mean(0), f32)
prg.expose(q, (raw.size,), (64,), fresh, up(raw), f32(0.5))
copy_into(history, slot * pixels * 4, fresh, pixels * 4)
prg.average_frames(q, (pixels,), (64,), mean, history, i32(depth))
check(down(mean, pixels, f32), want)
