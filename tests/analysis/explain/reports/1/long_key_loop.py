# record-on: pocl
# explain:
# truth: The loop that shortens long keys counts down the message's length
#   instead of the key's, so it never ends and reads on past the keys until it
#   crashes (lines 14, 16, 18).
# causes: out-of-bounds
# line: 14 16 18
# source: https://github.com/openwall/john/commit/f7b23805e714d4a78decb11bfb909f100c72bb36  # noqa: E501
import numpy as np

from host import build, check, down, empty, mend, q, rng, u32, up

SRC = r"""
#define CHUNK 16u
#define COPY(to, from, n) for (uint k = 0; k < (n); k++) (to)[k] = (from)[k]
inline uint absorb(uint h, const uchar *bytes, uint n) {
    for (uint k = 0; k < n; k++) h = h * 33u + bytes[k];
    return h;
}
__kernel void keyed_sum(__global uint *tag, __global const uchar *keys,
                        __global const uint *key_lens, uint pitch,
                        __global const uchar *text, uint text_len) {
    uint g = get_global_id(0), key_len = key_lens[g], h = 5381;
    __global const uchar *key = keys + g * pitch;
    uchar piece[CHUNK];
    if (key_len > CHUNK) {
        while (key_len) {
            uint n = min(key_len, CHUNK);
            COPY(piece, key, n);
            tag[g] = h = absorb(h, piece, n);
            text_len -= n;
            key += n;
        }
    } else {
        COPY(piece, key, key_len);
        h = absorb(h, piece, key_len);
    }
    for (uint k = 0; k < text_len; k++) h = h * 33u + text[k];
    tag[g] = h;
}
""".lstrip("\n")
prg = build(mend(SRC, "text_len -= n", "key_len -= n"))
n, pitch = 32, 48
keys = rng.integers(33, 127, (n, pitch)).astype(np.uint8)
lens = rng.integers(4, 17, n).astype(u32)
lens[19] = 40
text = rng.integers(33, 127, 24).astype(np.uint8)


def absorb(h, data):
    for c in data.tolist():
        h = (h * 33 + c) % 2 ** 32
    return h


def reference(key):
    h = 5381
    for at in range(0, len(key), 16):
        h = absorb(h, key[at:at + 16])
    return absorb(h, text)


tag = empty(n * 4)
prg.keyed_sum(q, (n,), (8,), tag, up(keys), up(lens), u32(pitch),
              up(text), u32(text.size))
want = [reference(key[:size]) for key, size in zip(keys, lens)]
check(down(tag, n, u32), np.array(want))
