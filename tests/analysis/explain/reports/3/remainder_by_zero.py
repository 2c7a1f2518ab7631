# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: pick_neighbour takes a remainder by the degree of a node (line 12),
#   which is 0 for isolated nodes; the result is unspecified, and it is stored.
# causes: undefined-operation
# line: 12
# source: https://github.com/pocl/pocl/issues/487
import numpy as np

from host import build, check, down, empty, mend, q, rng, u32, up

SRC = r"""
inline uint scramble(uint v) {
    v = (v ^ v >> 15) * 0x2c1b3c6du;
    return v ^ v >> 13;
}
__kernel void count_edges(__global uint *degree, __global const uint *first) {
    int v = get_global_id(0);
    degree[v] = first[v + 1] - first[v];
}
__kernel void pick_neighbour(__global uint *edge, __global const uint *first,
                             __global const uint *degree, uint seed) {
    uint v = get_global_id(0);
    uint choice = scramble(v + seed) % degree[v];
    edge[v] = first[v] + choice;
}
""".lstrip("\n")
prg = build(mend(SRC, "% degree[v]", "% max(degree[v], 1u)"))
n, seed = 1024, 77
count = rng.integers(1, 9, n)
count[rng.choice(n, 12, replace=False)] = 0
first = np.r_[0, count.cumsum()].astype(u32)
starts, degree, edge = up(first), empty(n * 4), empty(n * 4)
prg.count_edges(q, (n,), (64,), degree, starts)
prg.pick_neighbour(q, (n,), (64,), edge, starts, degree, u32(seed))
v = np.arange(seed, n + seed, dtype=u32)
v = (v ^ v >> 15) * u32(0x2c1b3c6d)
check(down(edge, n, u32), first[:-1] + (v ^ v >> 13) % count.clip(1))
