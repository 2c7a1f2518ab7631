# record-on: intel
# explain: --expect field=want.npy --kernel site_field
# truth: The pair search drops what does not fit and reports the size that it
#   needs, but the host computes the field from the truncated list without
#   first enlarging it. No kernel is at fault.
# causes: unexplained
# line:
# source: https://github.com/openmm/openmm/commit/b64a82a89a52cbc6fba651a9f0e3f39bef647653  # noqa: E501
import numpy as np

from host import FIXED, build, check, down, empty, expect, f32, i32, q, rng, up

SRC = r"""
#define REACH2 30
inline int apart2(int4 a, int4 b) {
    int4 d = a - b;
    return d.x * d.x + d.y * d.y + d.z * d.z;
}
__kernel void find_pairs(__global int *list, __global int *found,
                         __global const int4 *site, int n, int room) {
    int i = get_global_id(0), count = 0;
    for (int j = 0; j < n; j++)
        if (j != i && apart2(site[i], site[j]) < REACH2) {
            if (count < room)
                list[count * n + i] = j;
            count++;
        }
    found[i] = count;
}
__kernel void site_field(__global float *field, __global const int *list,
                         __global const int *found, __global const int4 *site,
                         int n, int room) {
    int i = get_global_id(0);
    float sum = 0;
    for (int k = 0; k < min(found[i], room); k++) {
        int4 other = site[list[k * n + i]];
        sum += 0.125f * other.w * (REACH2 - apart2(site[i], other));
    }
    field[i] = sum;
}
""".lstrip("\n")
prg = build(SRC)
n, room = 192, 20
site = rng.integers(0, 16, (n, 4)).astype(i32)
d2 = ((site[:, None, :3] - site[:, :3]) ** 2).sum(2)
near = (d2 < 30) & ~np.eye(n, dtype=bool)
want = expect((near * (30 - d2)) @ site[:, 3] / 8, f32)
sites, found, field = up(site), empty(n * 4), empty(n * 4)
find_pairs = prg.find_pairs
while True:
    pairs = up(np.zeros(n * room, i32))
    find_pairs(q, (n,), (32,), pairs, found, sites, i32(n), i32(room))
    needed = int(down(found, n, i32).max())
    if needed <= room or not FIXED:
        break
    room = needed
prg.site_field(q, (n,), (32,), field, pairs, found, sites, i32(n), i32(room))
check(down(field, n, f32), want)
