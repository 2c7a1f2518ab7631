# record-on: intel
# explain: --expect plain=want.npy --kernel unshuffle
# truth: The format stores the last elements, which do not fill a group of
#   eight, as they are after the last block. The decoder never copies them, so
#   the end of the output is left unwritten.
# causes: unwritten-output uninitialized-memory
# line:
# source: https://github.com/silx-kit/silx/commit/c3a840d6115d97996dee5edfd4afd61cea08d3df  # noqa: E501
import numpy as np

from host import (build, ceil_to, check, down, empty, expect, i32, mend, q,
                  rng, up)

SRC = r"""
#define BLOCK 256
inline uchar gather_bits(__local const uchar *planes, int i, int plane_size) {
    uint v = 0;
    for (int bit = 0; bit < 8; bit++)
        v |= (planes[bit * plane_size + i / 8] >> i % 8 & 1) << bit;
    return v;
}
__kernel void unshuffle(__global uchar *plain, __global const uchar *stream,
                        int size) {
    __local uchar planes[BLOCK];
    int first = get_group_id(0) * BLOCK, me = get_local_id(0);
    int count = min(BLOCK, (size - first) & ~7);
    for (int i = me; i < count; i += get_local_size(0))
        planes[i] = stream[first + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = me; i < count; i += get_local_size(0))
        plain[first + i] = gather_bits(planes, i, count / 8);
}
""".lstrip("\n")
last = "count / 8);\n"
prg = build(mend(SRC, last, last + """\
    if (count < BLOCK && first + count + me < size)
        plain[first + count + me] = stream[first + count + me];
"""))
size = 45 * 37 + 4
want = expect(rng.integers(1, 256, size), np.uint8)
stream = want.copy()
for first in range(0, size, 256):
    block = stream[first:min(first + 256, size & ~7)]
    bits = np.unpackbits(block[:, None], 1, bitorder="little")
    block[:] = np.packbits(bits.T, 1, bitorder="little").ravel()
plain = empty(size)
prg.unshuffle(q, (ceil_to(size, 256) // 4,), (64,), plain, up(stream),
              i32(size))
check(down(plain, size, np.uint8), want)
