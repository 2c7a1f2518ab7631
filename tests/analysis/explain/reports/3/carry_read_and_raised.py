# record-on: intel
# explain:
# truth: In digit_offsets all work-items read the local carry (line 25) while
#   the last one raises it (line 26), with no barrier between. Latent on CPUs,
#   which run the last work-item last.
# causes: data-race
# line: 25 26
# source: https://github.com/vetter/shoc/issues/30
import numpy as np

from host import build, check, down, empty, i32, mend, q, rng, u32, up

SRC = r"""
#define DIGITS 16
#define GROUP 32
__kernel void count_digits(__global uint *counts, __global const uint *keys,
                           int share) {
    int part = get_global_id(0), parts = get_global_size(0);
    uint seen[DIGITS] = {0};
    for (int i = 0; i < share; i++) seen[keys[part * share + i] % DIGITS]++;
    for (int d = 0; d < DIGITS; d++) counts[d * parts + part] = seen[d];
}
inline uint before_me(__local uint *work, uint value) {
    int t = get_local_id(0);
    work[t] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = 0;
    for (int i = 0; i < t; i++) sum += work[i];
    return sum;
}
__kernel void digit_offsets(__global uint *counts, int parts) {
    __local uint work[GROUP], carry;
    int t = get_local_id(0);
    if (t == 0) carry = 0;
    for (int d = 0; d < DIGITS; d++) {
        uint own = t < parts ? counts[d * parts + t] : 0;
        uint ahead = before_me(work, own);
        if (t < parts) counts[d * parts + t] = carry + ahead;
        if (t == parts - 1) carry += ahead + own;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
""".lstrip("\n")
prg = build(mend(SRC, "if (t == parts - 1)",
                 "barrier(CLK_LOCAL_MEM_FENCE); if (t == parts - 1)"))
parts, share = 24, 100
keys = rng.integers(0, 1 << 30, (parts, share)).astype(u32)
counts = empty(16 * parts * 4)
prg.count_digits(q, (parts,), None, counts, up(keys), i32(share))
prg.digit_offsets(q, (32,), (32,), counts, i32(parts))
each = np.array([(keys % 16 == d).sum(1) for d in range(16)]).ravel()
check(down(counts, each.size, u32), each.cumsum() - each)
