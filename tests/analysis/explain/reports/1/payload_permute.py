# record-on: pocl
# explain:
# truth: sort_blocks sorts keys in local memory, then permutes the payloads in
#   place in global memory with no barrier between the reads and the writes
#   (lines 20, 21).
# causes: data-race
# line: 20 21
# source: https://github.com/boostorg/compute/commit/4b080c1b6c29509ee0715911fb677c442c656649  # noqa: E501
import numpy as np

from host import build, check, down, empty, i32, mend, q, rng, up

SRC = r"""
#define BLOCK 64
#define BEFORE(a, b) ((a).x < (b).x || ((a).x == (b).x && (a).y < (b).y))
__kernel void number(__global int *payload) {
    payload[get_global_id(0)] = get_global_id(0);
}
__kernel void sort_blocks(__global int *keys, __global int *payload) {
    __local int2 slot[BLOCK];
    const int t = get_local_id(0), base = get_group_id(0) * BLOCK;
    int2 mine = (int2)(keys[base + t], t);
    for (int run = 2; run <= BLOCK; run *= 2)
        for (int gap = run / 2; gap > 0; gap /= 2) {
            slot[t] = mine;
            barrier(CLK_LOCAL_MEM_FENCE);
            int2 other = slot[t ^ gap];
            bool keep_low = ((t & run) == 0) == ((t & gap) == 0);
            if (BEFORE(other, mine) == keep_low) mine = other;
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    keys[base + t] = mine.x;
    int moved = payload[base + mine.y];
    payload[base + t] = moved;
}
""".lstrip("\n")
prg = build(mend(SRC, "mine.y];", "mine.y]; barrier(CLK_GLOBAL_MEM_FENCE);"))
keys = rng.integers(0, 1000, (8, 64)).astype(i32)
dkeys, payload = up(keys), empty(keys.nbytes)
prg.number(q, (keys.size,), None, payload)
prg.sort_blocks(q, (keys.size,), (64,), dkeys, payload)
down(dkeys, keys.shape, i32)
want = keys.argsort(1, kind="stable") + 64 * np.arange(8)[:, None]
check(down(payload, keys.shape, i32), want)
