# record-on: pocl
# explain:
# truth: The guard of make_nodes lets the index equal to the count pass (line
#   5), so the last, rounded-up batch writes one node past the table (line 9).
#   Latent on CPUs, where it lands in the allocation's padding.
# causes: out-of-bounds
# line: 5 9
# source: https://github.com/ethereum-mining/ethminer/commit/1964858568ecf0a8560dd5eec80c44a63b568372  # noqa: E501
import numpy as np

from host import build, check, down, empty, mend, mf, q, rng, u32, up

SRC = r"""
#define MIX(a, b) ((a) * 0x01000193u ^ (b))
__kernel void make_nodes(__global uint4 *table, __global const uint4 *seeds,
                         uint first) {
    uint node = first + get_global_id(0);
    if (node > NODES) return;
    uint4 v = seeds[node % SEEDS] ^ node;
    for (uint round = 0; round < 8; round++)
        v = MIX(v.yzwx, seeds[MIX(node ^ round, v.x) % SEEDS]);
    table[node] = v;
}
""".lstrip("\n")
nodes, count, batch = 1803, 61, 512
prg = build(mend(SRC, "node > NODES", "node >= NODES"),
            "-DNODES=%du -DSEEDS=%du" % (nodes, count))
seeds = rng.integers(0, 1 << 32, (count, 4)).astype(u32)
table, ds = empty(nodes * 16), up(seeds, mf.READ_ONLY)
for first in range(0, nodes, batch):
    prg.make_nodes(q, (batch,), (64,), table, ds, u32(first))
node, prime = np.arange(nodes, dtype=u32), u32(0x01000193)
want = seeds[node % count] ^ node[:, None]
for r in range(8):
    parent = ((node ^ r) * prime ^ want[:, 0]) % count
    want = np.roll(want, -1, 1) * prime ^ seeds[parent]
check(down(table, (nodes, 4), u32), want)
