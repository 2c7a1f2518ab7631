# record-on: intel
# explain: --device portable
# truth: The copy macro declares a variable with the same name as its caller's
#   length, which is thus initialised from itself (lines 3, 4, 18), and an
#   indeterminate number of bytes is copied. The project fixed this clash
#   before it did harm.
# causes: uninitialized-memory
# line: 3 4 18
# source: https://github.com/openwall/john/commit/904ff68f77682f9d9bd296a9b3d0667b93301159  # noqa: E501
import numpy as np

from host import build, check, down, empty, mend, q, rng, u32, up

SRC = r"""
#define BLOCK 16
#define TAKE(to, from, count) do { \
        uint len = (count); \
        for (uint k_ = 0; k_ < len && k_ < BLOCK; k_++) \
            (to)[k_] = (from)[k_]; \
    } while (0)
inline uint stir(uint h, const uchar *block) {
    for (int k = 0; k < BLOCK; k++) h = rotate(h, 5u) + block[k];
    return h;
}
__kernel void salted(__global uint *out, __global const uchar *words,
                     __global const uint *sizes, __constant uchar *salt) {
    uint g = get_global_id(0);
    uchar block[BLOCK] = {0};
    TAKE(block, salt, 4);
    uint h = stir(1u, block);
    uint len = min(sizes[g], (uint)BLOCK);
    TAKE(block, words + g * BLOCK, len);
    out[g] = stir(h + len, block);
}
""".lstrip("\n")
SRC = mend(SRC, "uint len = (count)", "uint n_ = (count)")
prg = build(mend(SRC, "k_ < len", "k_ < n_"))
n = 64
words = rng.integers(33, 127, (n, 16)).astype(np.uint8)
sizes = rng.integers(5, 15, n).astype(u32)
salt = np.array([9, 200, 31, 77], np.uint8)
out = empty(n * 4)
prg.salted(q, (n,), (16,), out, up(words), up(sizes), up(salt))


def stir(h, blocks):
    for column in blocks.T:
        h = (h << 5 | h >> 27) + column
    return h


h = stir(np.ones(n, u32), np.tile(np.pad(salt, (0, 12)), (n, 1)))
want = stir(h + sizes, words * (np.arange(16) < sizes[:, None]))
check(down(out, n, u32), want)
