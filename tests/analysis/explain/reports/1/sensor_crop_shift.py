# record-on: pocl
# explain: --expect out=want.npy --kernel crop_raw
# truth: crop_raw is launched over the output's size but treats its ids as
#   input positions and subtracts the margins when it writes (lines 7, 8, 10),
#   so the last rows and columns of the output are never stored.
# causes: unwritten-output uninitialized-memory
# line: 7 8 10
# source: https://github.com/darktable-org/darktable/pull/1503
import numpy as np

from host import (build, ceil_to, check, down, empty, expect, f32, i32, mend,
                  q, rng, up)

SRC = r"""
inline int colour_at(int x, int y) { return ((y & 1) << 1) | (x & 1); }
__kernel void crop_raw(__global float *out, __global const ushort *raw,
                       __constant float *black, int raw_w, int w, int h,
                       int left, int top) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return;
    int sx = x, sy = y, dx = x - left, dy = y - top;
    if (dx < 0 || dy < 0) return;
    float level = raw[sy * raw_w + sx] - black[colour_at(sx, sy)];
    out[dy * w + dx] = level * (1.0f / 4096);
}
""".lstrip("\n")
prg = build(mend(SRC, "sx = x, sy = y, dx = x - left, dy = y - top",
                 "sx = x + left, sy = y + top, dx = x, dy = y"))
rw, rh, left, top = 106, 74, 6, 4
w, h = rw - left, rh - top
raw = rng.integers(300, 4000, (rh, rw)).astype(np.uint16)
black = np.array([[256, 258], [257, 255]], f32)
full = (raw - np.tile(black, (rh // 2, rw // 2))) / 4096
want = expect(full[top:, left:], f32)
out = empty(want.nbytes)
prg.crop_raw(q, (ceil_to(w, 16), ceil_to(h, 16)), None, out, up(raw),
             up(black), *map(i32, (rw, w, h, left, top)))
check(down(out, (h, w), f32), want)
