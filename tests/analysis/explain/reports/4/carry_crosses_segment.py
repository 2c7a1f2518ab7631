# record-on: intel
# explain: --expect sums=want.npy --kernel finish_blocks
# truth: Between chunks of block totals, a segmented scan asks whether two
#   neighbouring elements lie in different segments, where it should ask that
#   of the two blocks' last elements, so a carry leaks into a later segment.
# causes: unexplained
# line:
# source: https://github.com/diku-dk/futhark/commit/05e15e00e0ac26bbc7cce5c01e47d1d37271e553  # noqa: E501
from host import build, check, down, empty, expect, i32, mend, q, rng, up

SRC = r"""
#define LAST(block) (((block) + 1) * BLOCK - 1)
#define APART(a, b) ((a) / length != (b) / length)
__kernel void start_blocks(__global int *sums, __global const int *in,
                           int length) {
    int run = 0, first = get_global_id(0) * BLOCK;
    for (int i = first; i < first + BLOCK; i++)
        sums[i] = run = in[i] + (i % length ? run : 0);
}
__kernel void link_blocks(__global int *sums, int blocks, int length) {
    __local int t[CHUNK];
    int l = get_local_id(0), carry = 0;
    for (int base = 0; base < blocks; base += CHUNK) {
        int b = base + l;
        t[l] = sums[LAST(b)] + (l == 0 ? carry : 0);
        for (int d = 1; d < CHUNK; d *= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            bool joined = l >= d && !APART(LAST(b - d), LAST(b));
            int before = joined ? t[l - d] : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            t[l] += before;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[LAST(b)] = t[l];
        int next = base + CHUNK;
        carry = APART(LAST(next - 1), next * BLOCK) ? 0 : t[CHUNK - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
__kernel void finish_blocks(__global int *sums, int length) {
    int i = get_global_id(0), b = i / BLOCK;
    if (b > 0 && i != LAST(b) && !APART(LAST(b - 1), i))
        sums[i] += sums[LAST(b - 1)];
}
""".lstrip("\n")
block, chunk, blocks, length = 25, 16, 48, 15
prg = build(mend(SRC, "next * BLOCK", "LAST(next)"),
            "-DBLOCK=%d -DCHUNK=%d" % (block, chunk))
x = rng.integers(1, 100, (block * blocks // length, length)).astype(i32)
want = expect(x.cumsum(1), i32)
sums = empty(x.nbytes)
prg.start_blocks(q, (blocks,), (16,), sums, up(x), i32(length))
prg.link_blocks(q, (chunk,), (chunk,), sums, i32(blocks), i32(length))
prg.finish_blocks(q, (x.size,), (16,), sums, i32(length))
check(down(sums, x.shape, i32), want)
