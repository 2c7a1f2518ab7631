# record-on: pocl
# explain: --expect shade=want.npy --kernel tiles
# truth: The hash relies on signed multiplication wrapping (line 6). A compiler
#   may assume that it does not, conclude that the value is positive, and drop
#   the mask of the sign bit.
# causes: undefined-operation
# line: 6
# source: https://github.com/blender/cycles/commit/2965196b682816799f0c77f17baba3979d520b78  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, f32, i32, mend, q, u32

SRC = r"""
#define POSITIVE 0x7fffffff
typedef int word;
inline float tint(word cell) {
    cell = (cell + 577) & POSITIVE;
    cell ^= cell >> 11;
    word mixed = cell * (cell * cell * 48271 + 7368787) + 982451653;
    return (float)(mixed & POSITIVE) * 0x1p-31f;
}
__kernel void tiles(__global float *shade, int tile_w, int tile_h) {
    int x = get_global_id(0), y = get_global_id(1);
    int row = y / tile_h, along = x + (row & 1) * tile_w / 2;
    bool joint = y % tile_h == 0 || along % tile_w == 0;
    float face = tint((row << 16) + along / tile_w);
    shade[y * get_global_size(0) + x] = joint ? 0.125f : face;
}
""".lstrip("\n")
prg = build(mend(SRC, "typedef int", "typedef uint"))
w, h = 96, 48
y, x = np.indices((h, w), u32)
row = y // 6
along = x + (row & 1) * 6
cell = (row << 16) + along // 12 + 577
cell ^= cell >> 11
mixed = (cell * (cell * cell * 48271 + 7368787) + 982451653) & 0x7fffffff
joint = (y % 6 == 0) | (along % 12 == 0)
want = expect(np.where(joint, 0.125, mixed / 2 ** 31), f32)
shade = empty(w * h * 4)
prg.tiles(q, (w, h), (16, 4), shade, i32(12), i32(6))
check(down(shade, (h, w), f32), want)
