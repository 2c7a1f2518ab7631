# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: The host packs 3 bytes per pixel but to_grey indexes uchar3, which is
#   4 bytes wide (line 4), so it reads shifted pixels and then past the buffer.
# causes: layout-mismatch
# line:
import numpy as np

from host import build, check, down, empty, i32, mend, q, rng, up

SRC = r"""
inline uint luma(uchar3 c) { return (77u * c.x + 150u * c.y + 29u * c.z) >> 8; }
__kernel void to_grey(__global uchar *grey, __global const uchar3 *rgb, int w) {
    const int at = get_global_id(1) * w + get_global_id(0);
    grey[at] = luma(rgb[at]);
}
""".lstrip("\n")  # noqa: E501
SRC = mend(SRC, "const uchar3 *rgb", "const uchar *rgb")
SRC = mend(SRC, "rgb[at]", "vload3(at, rgb)")
prg = build(SRC)
w, h = 160, 120
rgb = rng.integers(0, 256, (h, w, 3)).astype(np.uint8)
out = empty(w * h)
prg.to_grey(q, (w, h), None, out, up(rgb), i32(w))
check(down(out, (h, w), np.uint8), rgb.astype(int) @ [77, 150, 29] >> 8)
