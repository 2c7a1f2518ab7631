# record-on: intel
# explain:
# truth: For a ray that misses every slab, fill_columns reads its private list
#   at the unsigned index count - 1 (line 14), which is 4294967295.
# causes: out-of-bounds
# line: 14
# source: https://github.com/ProjectPhysX/FluidX3D/commit/d55be40ffcc62321b111dfa79c707638d9ccd8bd  # noqa: E501
import numpy as np

from host import build, check, down, empty, i32, mend, q, up

SRC = r"""
#define MOST 16
typedef struct { int x0, x1, y0, y1, z; } face;
inline bool covers(face f, int x, int y) {
    return x >= f.x0 && x < f.x1 && y >= f.y0 && y < f.y1;
}
__kernel void fill_columns(__global uchar *solid, __global const face *faces,
                           int total, int side) {
    int x = get_global_id(0), y = get_global_id(1);
    int heights[MOST];
    uint count = 0;
    for (int f = 0; f < total; f++)
        if (covers(faces[f], x, y) && count < MOST)
            heights[count++] = faces[f].z;
    int roof = heights[count - 1u];
    uint passed = 0;
    for (int z = 0; z < side; z++) {
        while (passed < count && heights[passed] <= z) passed++;
        solid[(z * side + y) * side + x] = (passed & 1) & (z < roof);
    }
}
""".lstrip("\n")
prg = build(mend(SRC, "heights[count - 1u]", "count ? heights[count - 1] : 0"))
side = 24
want = np.zeros((side,) * 3, np.uint8)
faces = []
for x0, x1, y0, y1, z0, z1 in [(2, 15, 3, 20, 1, 6), (8, 22, 6, 12, 9, 13),
                               (5, 11, 5, 18, 16, 21)]:
    want[z0:z1, y0:y1, x0:x1] = 1
    faces += [(x0, x1, y0, y1, z0), (x0, x1, y0, y1, z1)]
solid = empty(want.size)
prg.fill_columns(q, (side, side), (8, 8), solid, up(i32(faces)),
                 i32(len(faces)), i32(side))
check(down(solid, want.shape, np.uint8), want)
