# record-on: pocl
# explain: --expect out=want.npy --kernel multiply
# truth: Harmless: the operands of a long matrix product are stored as half,
#   and their rounding exceeds the margin of the self-test against a float
#   reference. The report settles on a wider margin; the twin stores float.
# causes: none
# line:
# missed: any difference from a file is a finding, here math-accuracy
# source: https://github.com/leela-zero/leela-zero/issues/1645
import numpy as np

from host import FIXED, build, check, down, empty, expect, f32, i32, q, rng, up

SRC = r"""
#ifdef HALF_STORAGE
typedef half stored;
#define GET(p, i) vload_half(i, p)
#define PUT(p, i, v) vstore_half(v, i, p)
#else
typedef float stored;
#define GET(p, i) (p)[i]
#define PUT(p, i, v) (p)[i] = (v)
#endif
__kernel void store(__global stored *to, __global const float *from) {
    PUT(to, get_global_id(0), from[get_global_id(0)]);
}
__kernel void multiply(__global float *out, __global const stored *filters,
                       __global const stored *tiles, int channels) {
    int t = get_global_id(0), f = get_global_id(1), n = get_global_size(0);
    float acc = 0;
    for (int c = 0; c < channels; c++)
        acc += GET(filters, f * channels + c) * GET(tiles, c * n + t);
    out[f * n + t] = acc;
}
""".lstrip("\n")
prg = build(SRC, "" if FIXED else "-DHALF_STORAGE")
m, channels, n = 16, 256, 25
a = rng.uniform(0, 1, (m, channels)).astype(f32)
b = rng.uniform(0, 1, (channels, n)).astype(f32)
want = expect(a.astype(np.float64) @ b, f32)
store, operands = prg.store, []
for matrix in a, b:
    operands.append(empty(matrix.size * (4 if FIXED else 2)))
    store(q, (matrix.size,), None, operands[-1], up(matrix))
out = empty(m * n * 4)
prg.multiply(q, (n, m), None, out, *operands, i32(channels))
check(down(out, (m, n), f32), want, 2e-4)
