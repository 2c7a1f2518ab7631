# record-on: intel
# explain:
# against: fixed
# truth: The self-test uploads its left half-word without the upper-casing that
#   the normal path does on the host, so correct kernels compute another
#   digest.
# causes: host-input
# line:
# source: https://github.com/hashcat/hashcat/issues/1630
import numpy as np

from host import FIXED, build, check, down, empty, i32, q, u32, up

SRC = r"""
#define SLOT 8
__kernel void combine(__global uchar *joined, __global const uchar *left,
                      __global const uchar *right, int left_len) {
    int g = get_global_id(0);
    for (int k = 0; k < SLOT; k++)
        joined[g * SLOT + k] =
            k < left_len ? left[k] : right[g * SLOT + k - left_len];
}
inline uint absorb(uint h, uchar c) { return (h ^ c) * 16777619u; }
__kernel void fingerprint(__global uint *sums, __global const uchar *joined) {
    int g = get_global_id(0);
    uint h = 2166136261u;
    for (int k = 0; k < SLOT; k++) h = absorb(h, joined[g * SLOT + k]);
    sums[g] = h;
}
""".lstrip("\n")
prg = build(SRC)


def slots(words):
    return np.frombuffer(b"".join(w.ljust(8, b"\0") for w in words), np.uint8)


def reference(word):
    h = 2166136261
    for c in word.upper().ljust(8, b"\0"):
        h = (h ^ c) * 16777619 % 2 ** 32
    return h


left, rights = b"moon", [b"X%02d" % k for k in range(64)]
joined, sums = empty(64 * 8), empty(64 * 4)
prg.combine(q, (64,), None, joined,
            up(slots([left.upper() if FIXED else left])), up(slots(rights)),
            i32(len(left)))
prg.fingerprint(q, (64,), None, sums, joined)
check(down(sums, 64, u32), np.array([reference(left + r) for r in rights]))
