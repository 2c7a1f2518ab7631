# record-on: intel
# explain: --expect hashes=want.npy --kernel absorb
# truth: absorb takes in exactly one block of the job (line 10), so the rest of
#   a longer job never reaches the hash.
# causes: unexplained
# line:
# source: https://github.com/xmrig/xmrig/commit/bd8cf54a0bc8ef158df9034fc60276f3ab6fe8fc  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, i32, mend, q, rng, u32, up

SRC = r"""
#define RATE 4
inline void stir(uint *s) {
    for (int round = 0; round < 3; round++)
        for (int k = 0; k < RATE; k++)
            s[k] = rotate(s[k] + s[(k + 1) % RATE], 7u) ^ s[(k + 2) % RATE];
}
__kernel void absorb(__global uint *hashes, __global const uint *job,
                     int words, uint first_nonce) {
    uint s[RATE] = {first_nonce + (uint)get_global_id(0), 1, 2, 3};
    for (int at = 0; at < RATE; at += RATE) {
        for (int k = 0; k < RATE; k++) s[k] ^= job[at + k];
        stir(s);
    }
    hashes[get_global_id(0)] = s[0] ^ s[3];
}
""".lstrip("\n")
prg = build(mend(SRC, "at < RATE", "at < words"))
n, first_nonce = 512, 9000
job = rng.integers(0, 1 << 32, 12).astype(u32)
s = [np.arange(first_nonce, first_nonce + n, dtype=u32)]
s += [np.full(n, k, u32) for k in (1, 2, 3)]
for block in job.reshape(-1, 4):
    s = [lane ^ word for lane, word in zip(s, block)]
    for k in list(range(4)) * 3:
        v = s[k] + s[(k + 1) % 4]
        s[k] = (v << 7 | v >> 25) ^ s[(k + 2) % 4]
want = expect(s[0] ^ s[3], u32)
hashes = empty(n * 4)
prg.absorb(q, (n,), (64,), hashes, up(job), i32(job.size), u32(first_nonce))
check(down(hashes, n, u32), want)
