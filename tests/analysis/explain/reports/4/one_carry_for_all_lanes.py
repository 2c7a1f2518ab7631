# record-on: pocl
# explain: --expect sums=want.npy --kernel spread_totals
# truth: The middle stage of a scan over rows of three components goes through
#   the block totals in chunks, with one carry variable for all components, so
#   each component starts from the total of the one before it.
# causes: unexplained
# line:
# source: https://github.com/diku-dk/futhark/commit/70489b5cc1470e7f6d8a10125f6161c058e4f918  # noqa: E501
from host import build, check, down, empty, expect, i32, mend, q, rng, up

SRC = r"""
#define LANES 3
#define SLOT(lane) 0
#define CELL(row, lane) sums[(row) * LANES + (lane)]
__kernel void scan_blocks(__global int *sums, __global const int *in) {
    for (int lane = 0; lane < LANES; lane++) {
        int run = 0;
        for (int k = 0; k < BLOCK; k++) {
            int row = get_global_id(0) * BLOCK + k;
            CELL(row, lane) = run += in[row * LANES + lane];
        }
    }
}
__kernel void scan_totals(__global int *sums, int blocks) {
    __local int t[CHUNK];
    int l = get_local_id(0), carry[LANES] = {0};
    for (int base = 0; base < blocks; base += CHUNK)
        for (int lane = 0; lane < LANES; lane++) {
            int row = (base + l + 1) * BLOCK - 1;
            t[l] = CELL(row, lane) + (l == 0 ? carry[SLOT(lane)] : 0);
            for (int d = 1; d < CHUNK; d *= 2) {
                barrier(CLK_LOCAL_MEM_FENCE);
                int before = l >= d ? t[l - d] : 0;
                barrier(CLK_LOCAL_MEM_FENCE);
                t[l] += before;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            CELL(row, lane) = t[l];
            carry[SLOT(lane)] = t[CHUNK - 1];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
}
__kernel void spread_totals(__global int *sums) {
    int row = get_global_id(0), start = row / BLOCK * BLOCK;
    if (start == 0 || row == start + BLOCK - 1) return;
    for (int lane = 0; lane < LANES; lane++)
        CELL(row, lane) += CELL(start - 1, lane);
}
""".lstrip("\n")
block, chunk, blocks = 8, 16, 48
prg = build(mend(SRC, "SLOT(lane) 0", "SLOT(lane) (lane)"),
            "-DBLOCK=%d -DCHUNK=%d" % (block, chunk))
x = rng.integers(0, 50, (blocks * block, 3)).astype(i32)
want = expect(x.cumsum(0), i32)
sums = empty(x.nbytes)
prg.scan_blocks(q, (blocks,), (16,), sums, up(x))
prg.scan_totals(q, (chunk,), (chunk,), sums, i32(blocks))
prg.spread_totals(q, (len(x),), (32,), sums)
check(down(sums, x.shape, i32), want)
