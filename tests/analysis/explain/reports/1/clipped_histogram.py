# record-on: intel
# explain: --expect levels=want.npy --kernel clip_bins
# truth: group_total leaves out the barriers once the active work-items fit in
#   one assumed wave (lines 11, 12), so partial sums are read before they are
#   made.
# causes: data-race sub-group-size
# line: 11 12
# source: https://github.com/opencv/opencv/pull/11409
import numpy as np

from host import FIXED, build, check, down, empty, expect, i32, q, rng, up

SRC = r"""
#define BINS 128
inline int group_total(__local volatile int *part, int mine) {
    int t = get_local_id(0);
    part[t] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    int s = BINS / 2;
    for (; s > WAVE; s >>= 1) {
        if (t < s) part[t] += part[t + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (; s > 0; s >>= 1)
        if (t < s) part[t] += part[t + s];
    barrier(CLK_LOCAL_MEM_FENCE);
    return part[0];
}
__kernel void count_bins(__global int *hist, __global const uchar *img,
                         int area) {
    int tile = get_group_id(0), bin = get_local_id(0), n = 0;
    for (int i = 0; i < area; i++) n += (img[tile * area + i] >> 1) == bin;
    hist[tile * BINS + bin] = n;
}
__kernel void clip_bins(__global int *levels, __global const int *hist,
                        int limit) {
    __local int part[BINS];
    int i = get_global_id(0), n = hist[i];
    int cut = group_total(part, max(n - limit, 0));
    levels[i] = min(n, limit) + cut / BINS + (i % BINS < cut % BINS);
}
""".lstrip("\n")
prg = build(SRC, "-DWAVE=%d" % (0 if FIXED else 32))
tiles, area, limit = 6, 400, 4
img = rng.normal(120, 25, (tiles, area)).clip(0, 255).astype(np.uint8)
n = np.array([np.bincount(t >> 1, minlength=128) for t in img])
cut = np.maximum(n - limit, 0).sum(1, keepdims=True)
want = np.minimum(n, limit) + cut // 128 + (np.arange(128) < cut % 128)
want = expect(want, i32)
hist, levels = empty(want.nbytes), empty(want.nbytes)
prg.count_bins(q, (tiles * 128,), (128,), hist, up(img), i32(area))
prg.clip_bins(q, (tiles * 128,), (128,), levels, hist, i32(limit))
check(down(levels, want.shape, i32), want)
