# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: digest loads words through a uint pointer cast from a byte pointer at
#   any offset (LOAD32, used at line 9), which is misaligned for most records.
# causes: undefined-operation
# line: 9
import numpy as np

from host import FIXED, build, check, down, empty, q, rng, u32, up

SRC = r"""
#if FAST_LOADS
#define LOAD32(p, i) (((__global const uint *)(p))[(i) >> 2])
#else
#define LOAD32(p, i) ((p)[i] | (p)[(i) + 1] << 8 | (p)[(i) + 2] << 16 | (uint)(p)[(i) + 3] << 24)
#endif
inline uint stir(uint h, uint w) { return rotate(h ^ w, 13u) * 5u + 0x9e3779b9u; }
inline uint absorb(uint h, __global const uchar *data, uint len) {
    uint i = 0;
    for (; i + 4 <= len; i += 4) h = stir(h, LOAD32(data, i));
    for (; i < len; i++) h = stir(h, data[i]);
    return h;
}
__kernel void digest(__global uint *out, __global const uchar *text, __global const uint *offset) {
    const uint g = get_global_id(0);
    out[g] = absorb(17u, text + offset[g], offset[g + 1] - offset[g]);
}
""".lstrip("\n")  # noqa: E501
prg = build(SRC, "-DFAST_LOADS=%d" % (not FIXED))
n = 1024
off = np.concatenate([[0], np.cumsum(rng.integers(5, 24, n))]).astype(u32)
text = rng.integers(32, 127, off[-1]).astype(np.uint8)
out = empty(n * 4)
prg.digest(q, (n,), (64,), out, up(text), up(off))
want = []
for a, b in zip(off, off[1:]):
    d = bytes(text[a:b])
    k = len(d) // 4 * 4
    h = 17
    words = [int.from_bytes(d[i:i + 4], "little") for i in range(0, k, 4)]
    for w in words + list(d[k:]):
        h ^= w
        h = (((h << 13 | h >> 19) & 0xffffffff) * 5 + 0x9e3779b9) & 0xffffffff
    want.append(h)
check(down(out, n, u32), np.array(want))
