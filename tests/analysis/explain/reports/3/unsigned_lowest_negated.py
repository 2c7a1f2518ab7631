# record-on: pocl
# explain: --expect peak=want.npy --kernel group_peaks
# truth: The host makes the identity of the maximum by negating the largest
#   value of the type, which for an unsigned type gives 1, so stretches that
#   are all zero get the peak 1.
# causes: unexplained
# line:
# source: https://github.com/ddemidov/vexcl/commit/5f6a7f68bcc6de1b549b49b5310468b16da9fb48  # noqa: E501
import numpy as np

from host import FIXED, build, check, down, empty, expect, i32, q, rng, u32, up

SRC = r"""
#define GROUP 32
__kernel void excess(__global T *over, __global const T *load, T limit) {
    int i = get_global_id(0);
    over[i] = sub_sat(load[i], limit);
}
__kernel void group_peaks(__global T *peak, __global const T *over,
                          int stretch) {
    __local T best[GROUP];
    int t = get_local_id(0), g = get_group_id(0);
    T mine = IDENTITY;
    for (int i = t; i < stretch; i += GROUP)
        mine = max(mine, over[g * stretch + i]);
    best[t] = mine;
    for (int s = GROUP / 2; s > 0; s /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < s) best[t] = max(best[t], best[t + s]);
    }
    if (t == 0) peak[g] = best[0];
}
""".lstrip("\n")
identity = 0 if FIXED else -np.iinfo(u32).max % 2 ** 32
prg = build(SRC, "-DT=uint -DIDENTITY=%du" % identity)
groups, stretch, limit = 24, 200, 995
load = rng.integers(0, 1000, (groups, stretch))
want = expect((load - limit).clip(0).max(1), u32)
over, peak = empty(load.size * 4), empty(groups * 4)
prg.excess(q, (load.size,), None, over, up(load.astype(u32)), u32(limit))
prg.group_peaks(q, (groups * 32,), (32,), peak, over, i32(stretch))
check(down(peak, groups, u32), want)
