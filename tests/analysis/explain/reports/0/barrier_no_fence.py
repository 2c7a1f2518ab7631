# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: shuffle_pass synchronises its local exchange with barrier(0) (line 2),
#   which fences no memory.
# causes: data-race
# line: 2
import numpy as np

from host import build, check, down, mend, q, rng, u32, up

SRC = r"""
#define G 64
inline void sync_group(void) { barrier(0); }
inline uint exchange(__local uint *lds, uint v, uint me, uint dist) {
    sync_group();
    lds[me] = v;
    sync_group();
    return lds[me ^ dist];
}
__kernel void shuffle_pass(__global uint *io) {
    __local uint lds[G];
    const uint me = get_local_id(0);
    uint v = io[get_global_id(0)];
    for (uint d = 1; d < G; d *= 2) {
        const uint other = exchange(lds, v, me, d);
        v = me & d ? other - v : other + v;
    }
    io[get_global_id(0)] = v;
}
""".lstrip("\n")
SRC = mend(SRC, "barrier(0)", "barrier(CLK_LOCAL_MEM_FENCE)")
prg = build(SRC)
v = rng.integers(0, 1000, 8192).astype(u32)
d = up(v)
prg.shuffle_pass(q, (v.size,), (64,), d)
i = np.arange(v.size)
for s in (1, 2, 4, 8, 16, 32):
    v = np.where(i & s, v[i ^ s] - v, v[i ^ s] + v)
check(down(d, v.size, u32), v)
