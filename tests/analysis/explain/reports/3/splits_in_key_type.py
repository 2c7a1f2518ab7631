# record-on: pocl
# explain: --expect merged=want.npy --kernel merge_tiles
# truth: find_splits declares its output with the key type (line 3), though the
#   host and merge_tiles treat it as int. With double keys it stores doubles
#   (line 13), half of them past the buffer, and the merge starts from wrong
#   places.
# causes: layout-mismatch out-of-bounds
# line: 3 13
# source: https://github.com/ddemidov/vexcl/commit/b4620bd0aae9a32b6632a339c16d479c55574675  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, i32, mend, q, rng, up

SRC = r"""
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define TILE 64
__kernel void find_splits(__global KEY *splits,
                          __global const KEY *a, __global const KEY *b,
                          int n) {
    int tile = get_global_id(0), diagonal = tile * TILE;
    int low = max(0, diagonal - n), high = min(diagonal, n);
    while (low < high) {
        int mid = (low + high) / 2;
        if (a[mid] <= b[diagonal - 1 - mid]) low = mid + 1;
        else high = mid;
    }
    splits[tile] = low;
}
__kernel void merge_tiles(__global KEY *merged, __global const int *splits,
                          __global const KEY *a, __global const KEY *b,
                          int n) {
    int tile = get_global_id(0), diagonal = tile * TILE;
    int i = clamp(splits[tile], max(0, diagonal - n), min(diagonal, n));
    int j = diagonal - i;
    for (int k = 0; k < TILE; k++) {
        bool left = j >= n || (i < n && a[i] <= b[j]);
        merged[diagonal + k] = left ? a[i++] : b[j++];
    }
}
""".lstrip("\n")
prg = build(mend(SRC, "KEY *splits", "int *splits"), "-DKEY=double")
n, tiles = 384, 12
a, b = np.sort(rng.normal(0, 1, (2, n)))
want = expect(np.sort(np.r_[a, b]), np.float64)
da, db, splits, merged = up(a), up(b), empty(tiles * 4), empty(2 * n * 8)
prg.find_splits(q, (tiles,), None, splits, da, db, i32(n))
prg.merge_tiles(q, (tiles,), None, merged, splits, da, db, i32(n))
check(down(merged, 2 * n, np.float64), want)
