# record-on: intel
# explain:
# truth: splat wins the depth test atomically (line 6) but stores the colour
#   plainly afterwards (line 7), so a farther point's colour can land last and
#   the picture flickers. Latent on CPUs in nearly every run. The twin stores
#   colours in a second pass.
# causes: data-race
# line: 6 7
# source: https://github.com/ProjectPhysX/FluidX3D/commit/d8c571f72458c84bef4e450798060ae5d24b3c27  # noqa: E501
import numpy as np

from host import FIXED, build, check, down, empty, i32, mend, q, rng, u32, up

SRC = r"""
#define SIDE 32
inline void plot(__global int *depth, __global uint *picture, int x, int y,
                 int z, uint colour, int pass) {
    if (x < 0 || y < 0 || x >= SIDE || y >= SIDE) return;
    int at = y * SIDE + x;
    if (z > atomic_max(depth + at, z))
        picture[at] = colour;
}
__kernel void clear(__global int *depth, __global uint *picture) {
    depth[get_global_id(0)] = -1;
    picture[get_global_id(0)] = 0;
}
__kernel void splat(__global int *depth, __global uint *picture,
                    __global const int4 *points, int pass) {
    int4 p = points[get_global_id(0)];
    for (int k = 0; k < 4; k++)
        plot(depth, picture, p.x + k % 2, p.y + k / 2, p.z, p.w, pass);
}
""".lstrip("\n")
prg = build(mend(SRC, "if (z > atomic_max(depth + at, z))",
                 "if (!pass) atomic_max(depth + at, z); "
                 "else if (z == depth[at])"))
n = 4096
points = np.c_[rng.integers(0, 32, (n, 2)), rng.permutation(n),
               rng.integers(1, 1 << 24, n)].astype(i32)
depth, picture, dp = empty(32 * 32 * 4), empty(32 * 32 * 4), up(points)
prg.clear(q, (32 * 32,), None, depth, picture)
for stage in range(2 if FIXED else 1):
    prg.splat(q, (n,), (64,), depth, picture, dp, i32(stage))
want = np.zeros((32, 32), u32)
for x, y, _, colour in points[points[:, 2].argsort()]:
    want[y:y + 2, x:x + 2] = colour
check(down(picture, (32, 32), u32), want)
