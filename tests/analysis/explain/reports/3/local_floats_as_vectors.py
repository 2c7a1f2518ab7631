# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: rank_one reads a local array declared as float (line 6) through a
#   float4 pointer (line 13), but only 4-byte alignment is promised for it.
#   Latent on CPUs, whose compilers align the array further.
# causes: undefined-operation
# line: 6 13
# missed: the check sees the real address, which is aligned here
# source: https://github.com/clMathLibraries/clBLAS/commit/dff63b437da37ffcf23af2f18d27c42889f49a74  # noqa: E501
import numpy as np

from host import build, check, down, f32, i32, mend, q, rng, up

SRC = r"""
#define QUADS 8
#define COLS 3
__kernel void rank_one(__global float4 *a, __global const float *x,
                       __global const float *y, int quads, float alpha) {
    __local float ys[COLS];
    __local float xs[QUADS * 4];
    int lq = get_local_id(0), lc = get_local_id(1);
    int quad = get_global_id(0), col = get_global_id(1);
    if (lc == 0)
        for (int k = 0; k < 4; k++) xs[lq * 4 + k] = x[quad * 4 + k];
    if (lq == 0) ys[lc] = alpha * y[col];
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 part = *(__local float4 *)(xs + lq * 4);
    a[col * quads + quad] += part * ys[lc];
}
""".lstrip("\n")
prg = build(mend(SRC, "*(__local float4 *)(xs + lq * 4)", "vload4(lq, xs)"))
m, n = 96, 30
a = rng.integers(-9, 10, (n, m)).astype(f32)
x = rng.integers(-9, 10, m).astype(f32)
y = rng.integers(-9, 10, n).astype(f32)
da = up(a)
prg.rank_one(q, (m // 4, n), (8, 3), da, up(x), up(y), i32(m // 4), f32(2))
check(down(da, (n, m), f32), a + 2 * np.outer(y, x))
