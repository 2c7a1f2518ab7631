# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: sample_sum forms its byte offset with mul24 on a pixel number above
#   2^23 (line 2), which is implementation-defined.
# causes: undefined-operation
# line: 2
import numpy as np

from host import build, check, down, empty, i32, mend, q, u32, up

SRC = r"""
#define CHANNELS 1
inline int byte_of(int pixel) { return mul24(pixel, CHANNELS); }
__kernel void sample_sum(__global uint *partial, __global const uchar *img, int pixels, int step) {
    uint sum = 0;
    for (int p = get_global_id(0) * step; p < pixels; p += get_global_size(0) * step)
        sum += img[byte_of(p)];
    partial[get_global_id(0)] = sum;
}
""".lstrip("\n")  # noqa: E501
SRC = mend(SRC, "mul24(pixel, CHANNELS)", "pixel * CHANNELS")
prg = build(SRC)
n, step = 5120 * 3456, 540
img = (np.arange(n) // 70000).astype(np.uint8)
out = empty(1024 * 4)
prg.sample_sum(q, (1024,), (64,), out, up(img), i32(n), i32(step))
check(down(out, 1024, u32), img[::step].astype(int).reshape(-1, 1024).sum(0))
