# record-on: pocl
# explain: --expect sum=want.npy --kernel add_halves
# truth: The helper that stores a half rounds towards minus infinity
#   (vstore_half_rtn, line 5), while the CPU reference rounds to nearest, so
#   many sums are one step low.
# causes: unexplained
# line:
# source: https://github.com/Theano/libgpuarray/commit/ac58a79071473fbb31f8b5b23a751e8756f2fe14  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, i32, mend, q, rng, up

SRC = r"""
inline float widen(__global const half *p, int i) {
    return vload_half(i, p);
}
inline void narrow(__global half *p, int i, float v) {
    vstore_half_rtn(v, i, p);
}
__kernel void add_halves(__global half *sum, __global const half *a,
                         __global const half *b, int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        narrow(sum, i, widen(a, i) + widen(b, i));
}
""".lstrip("\n")
prg = build(mend(SRC, "_rtn", "_rte"))
n = 1500
a, b = rng.uniform(0, 10, (2, n)).astype(np.float16)
want = expect(a + b, np.float16)
total = empty(n * 2)
prg.add_halves(q, (256,), (64,), total, up(a), up(b), i32(n))
check(down(total, n, np.float16), want)
