# record-on: intel
# explain: --expect total=want.npy --kernel weighted_rings
# truth: The compiler fuses the product into the additions of the error-free
#   sum (expanded at line 8), so the product's rounding error is counted twice
#   and the pair of floats is no better than one. The report's compiler fused
#   across statements; here a macro puts both into one expression.
# causes: contraction
# line: 2 4 8
# source: https://github.com/silx-kit/silx/commit/cef3ab6bd136827c46faec030407d17dcd2da400  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, f32, i32, mend, q, rng, up

SRC = r"""
#define EXACT_SUM(hi, lo, a, b) do { \
    hi = (a) + (b); \
    float back = hi - (a); \
    lo = ((a) - (hi - back)) + ((b) - back); \
} while (0)
inline float2 add_product(float2 acc, float x, float y) {
    float hi, lo;
    EXACT_SUM(hi, lo, acc.x, x * y);
    lo += acc.y + fma(x, y, -(x * y));
    float top = hi + lo;
    return (float2)(top, lo - (top - hi));
}
__kernel void weighted_rings(__global float2 *total,
                             __global const float *signal,
                             __global const float *share, int length) {
    int ring = get_global_id(0);
    float2 acc = 0;
    for (int k = ring * length; k < (ring + 1) * length; k++)
        acc = add_product(acc, signal[k], share[k]);
    total[ring] = acc;
}
""".lstrip("\n")
prg = build(mend(SRC, "#define", "#pragma OPENCL FP_CONTRACT OFF\n#define"))
rings, length = 64, 24
signal, share = rng.uniform(0.5, 2, (2, rings, length)).astype(f32)
top, rest = np.zeros((2, rings), f32)
for x, y in zip(signal.T, share.T):
    product = x * y
    hi = top + product
    back = hi - top
    lo = (top - (hi - back)) + (product - back)
    lo += rest + (x.astype(np.float64) * y - product).astype(f32)
    top = hi + lo
    rest = lo - (top - hi)
expect(np.c_[top, rest], f32)
total = empty(rings * 8)
prg.weighted_rings(q, (rings,), (16,), total, up(signal), up(share),
                   i32(length))
check(down(total, (rings, 2), f32).sum(1, np.float64),
      (signal.astype(np.float64) * share).sum(1), 1e-10)
