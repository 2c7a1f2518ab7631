# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: anyone has no barrier after the vote is read, so work-item 0 can store
#   the next round's vote while others still read this one (lines 5, 11, 12).
# causes: data-race
# line: 5 11 12
# source: https://github.com/arrayfire/arrayfire/commit/6cea4d361b67d5f26e90ef15af0e6a1ce686a911  # noqa: E501
import numpy as np

from host import build, check, down, i32, mend, q, rng, up

SRC = r"""
#define GROUP 32
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
inline int anyone(__local int *vote, int mine) {
    int t = get_local_id(0);
    vote[t] = mine;
    SYNC();
    for (int s = GROUP / 2; s > 0; s /= 2) {
        if (t < s) vote[t] |= vote[t + s];
        SYNC();
    }
    int verdict = vote[0];
    return verdict;
}
__kernel void spread(__global int *wet, __global const int *open) {
    __local int vote[GROUP], cell[2][GROUP + 2];
    int t = get_local_id(0), i = get_global_id(0), mine = wet[i], round = 0;
    if (t < 2) cell[t][0] = cell[t][GROUP + 1] = 0;
    cell[0][t + 1] = mine;
    SYNC();
    int moving;
    do {
        int now = round & 1;
        int next = mine | (open[i] & (cell[now][t] | cell[now][t + 2]));
        cell[now ^ 1][t + 1] = next;
        moving = anyone(vote, next != mine);
        mine = next;
    } while (moving && ++round < GROUP);
    wet[i] = mine;
}
""".lstrip("\n")
prg = build(mend(SRC, "vote[0];", "vote[0]; SYNC();"))
passable = (rng.random((10, 32)) < 0.92).astype(i32)
seeds = np.zeros_like(passable)
seeds[:, 13] = 1
wet = up(seeds)
prg.spread(q, (seeds.size,), (32,), wet, up(passable))
want = seeds
for _ in range(32):
    p = np.pad(want, ((0, 0), (1, 1)))
    want = want | passable & (p[:, :-2] | p[:, 2:])
check(down(wet, seeds.shape, i32), want)
