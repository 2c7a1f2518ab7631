# record-on: pocl
# explain: --expect carries=want.npy --kernel split_words
# truth: The rounding trick leaves the double's exponent above bit 51 of the
#   integer. Narrowing the shifted value to int (line 14) drops those bits only
#   for words under 20 bits; with 20 bits some reach the carry.
# causes: unexplained undefined-operation
# line:
# source: https://github.com/preda/gpuowl/commit/5bc037cd2b40fa0e52470accbeedfcf44ba1dd6c  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, i32, mend, q, rng, up

SRC = r"""
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
inline long rounded_bits(double v) {
    return as_long(v + 0x1.8p52);
}
inline int width_of(int word, int exponent, int words) {
    return (word + 1) * exponent / words - word * exponent / words;
}
__kernel void split_words(__global int *digits, __global int *carries,
                          __global const double *product, int exponent) {
    int i = get_global_id(0);
    int bits = width_of(i, exponent, get_global_size(0));
    long raw = rounded_bits(product[i]);
    digits[i] = (int)(raw & ((1 << bits) - 1));
    carries[i] = (int)(raw >> bits);
}
""".lstrip("\n")
prg = build(mend(SRC, "as_long(v + 0x1.8p52)", "convert_long_rte(v)"))
words, exponent = 512, 9941
exact = rng.integers(-1 << 46, 1 << 46, words)
product = exact + rng.uniform(-0.3, 0.3, words)
bits = np.diff(np.arange(words + 1) * exponent // words)
want = expect(exact >> bits, i32)
digits, carries = empty(words * 4), empty(words * 4)
prg.split_words(q, (words,), (64,), digits, carries, up(product),
                i32(exponent))
check(np.r_[down(carries, words, i32), down(digits, words, i32)],
      np.r_[want, exact & (1 << bits) - 1])
