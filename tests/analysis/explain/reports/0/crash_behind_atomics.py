# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: append_tiles is correct, but crashes on Intel CPU 2026.22 unless built
#   with -cl-opt-disable.
#   Without AVX-512, that takes the vector width of the setting.
# setting: CL_CONFIG_CPU_VECTORIZER_MODE=8
# causes: miscompile
# line:
import numpy as np

from host import FIXED, build, check, down, i32, q, rng, up

SRC = r"""
#define WARP 32
#define WARPS 4
__kernel void append_tiles(__global int *list, volatile __global int *used,
                           __global const int *tiles, __global const uchar *wanted) {
    __local volatile int start[WARPS];
    const int lane = get_local_id(0) % WARP, warp = get_local_id(0) / WARP;
    const int tile = get_global_id(0) / WARP;
    if (wanted[tile] && lane == WARP - 1)
        start[warp] = atomic_add(used, WARP);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (wanted[tile])
        list[(start[warp] + lane) & 0x3fff] = tiles[get_global_id(0)];
}
""".lstrip("\n")  # noqa: E501
prg = build(SRC, "-cl-opt-disable" if FIXED else "")
n = 16384
tiles = np.arange(1, n + 1, dtype=i32)
wanted = (rng.random(n // 32) < 0.6).astype(np.uint8)
lst, used = up(np.zeros(n, i32)), up(np.zeros(1, i32))
prg.append_tiles(q, (n,), (128,), lst, used, up(tiles), up(wanted))
m = int(down(used, 1, i32)[0])
check(np.sort(down(lst, n, i32)[:m]), tiles[np.repeat(wanted, 32) > 0])
