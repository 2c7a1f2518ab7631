# record-on: pocl
# explain:
# against: intel
# truth: nearest_block keeps block numbers in a local ushort array (line 11),
#   so numbers above 65535 wrap; only the wide-SIMD code path does so.
# causes: host-choice undefined-operation
# line:
import numpy as np

from host import build, check, dev, down, empty, i32, mend, q, rng, up

SRC = r"""
#define GROUP 64
#if SIMD_WIDTH > 32
typedef ushort slot_t;
#else
typedef int slot_t;
#endif
inline int gap(int a, int b) { return abs(a - b); }
__kernel void nearest_block(__global int *partner, __global const int *centre, int blocks) {
    __local slot_t cand[GROUP];
    const int l = get_local_id(0), b = get_global_id(0);
    cand[l] = min(b ^ 1, blocks - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (b >= blocks) return;
    int best = cand[l];
    for (int k = 0; k < 4; k++) {
        int c = cand[(l + 2 + k) % GROUP];
        if (gap(centre[c], centre[b]) < gap(centre[best], centre[b])) best = c;
    }
    partner[b] = best;
}
""".lstrip("\n")  # noqa: E501
SRC = mend(SRC, "typedef ushort slot_t", "typedef int slot_t")
# PoCL stands for a GPU with 64-wide wavefronts.
wide = "Portable" in dev.platform.name
prg = build(SRC, "-DSIMD_WIDTH=%d" % (64 if wide else 32))
n = 70400
centre = rng.integers(0, 1 << 20, n).astype(i32)
b = np.arange(n)
want = b ^ 1
for k in range(4):
    c = (b // 64 * 64 + (b + 2 + k) % 64) ^ 1
    want = np.where(abs(centre[c] - centre) < abs(centre[want] - centre),
                    c, want)
np.save("want.npy", want.astype(i32))
out = empty(n * 4)
prg.nearest_block(q, (n,), (64,), out, up(centre), i32(n))
check(down(out, n, i32), want)
