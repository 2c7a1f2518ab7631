# record-on: pocl
# explain: --expect hits=want.npy --kernel search
# truth: search lacks the guard against the batch's count (lines 10, 11, 13),
#   so surplus work-items of a short batch try words left over in the buffer
#   and report false matches. No access leaves the buffer.
# causes: unexplained
# line: 10 11 13
# missed: a logic error gets only the line that stores the result
# source: https://github.com/hashcat/hashcat/commit/4ddbd7e0477da69631c856fc10bc01e2374f7529  # noqa: E501
import numpy as np
import pyopencl as cl

from host import (build, ceil_to, check, down, expect, i32, mend, q, rng, u32,
                  up)

SRC = r"""
#define ROUND(h, w) h = rotate((h ^ (w)) * 0x9e3779b1u, 13u)
inline uint digest(uint2 word) {
    uint h = 0x1234567u;
    ROUND(h, word.x);
    ROUND(h, word.y);
    return h ^ (h >> 15);
}
__kernel void search(__global int *hits, __global const uint2 *words,
                     __constant uint *targets, int wanted, int count) {
    const int me = get_global_id(0);
    const uint h = digest(words[me]);
    for (int t = 0; t < wanted; t++)
        if (h == targets[t]) atomic_inc(hits + t);
}
""".lstrip("\n")
prg = build(mend(SRC, "get_global_id(0);",
                 "get_global_id(0); if (me >= count) return;"))


def digest(words):
    h = np.full(len(words), 0x1234567, u32)
    for w in words.T:
        h = (h ^ w) * u32(0x9e3779b1)
        h = h << 13 | h >> 19
    return h ^ h >> 15


count = 200
earlier = rng.integers(0, 1 << 32, (512, 2), u32)
batch = rng.integers(0, 1 << 32, (count, 2), u32)
targets = digest(np.vstack([batch[[3, 77, 190]], earlier[[210, 251, 400]]]))
want = expect((digest(batch)[:, None] == targets).sum(0), i32)
words, hits = up(earlier), up(np.zeros(6, i32))
cl.enqueue_copy(q, words, batch)
prg.search(q, (ceil_to(count, 64),), (64,), hits, words, up(targets),
           i32(6), i32(count))
check(down(hits, 6, i32), want)
