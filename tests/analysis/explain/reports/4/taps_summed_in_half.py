# record-on: intel
# explain: --expect out=want.npy --kernel convolve
# truth: Pure rounding: the accumulator of a deep convolution has the type of
#   its input, half, so 864 roundings add up to several units in the last
#   place. Nothing overflows. The twin accumulates in float. Needs cl_khr_fp16,
#   which PoCL lacks.
# causes: none
# line:
# missed: any difference from a file is a finding, here math-accuracy
# source: https://github.com/openvinotoolkit/openvino/pull/19782
import numpy as np

from host import FIXED, build, check, down, empty, expect, f32, q, rng, up

SRC = r"""
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define PIXEL(c, y, x) in[((c) * (SIDE + 2) + (y)) * (SIDE + 2) + (x)]
__kernel void pad_planes(__global half *to, __global const float *from) {
    int x = get_global_id(0) - 1, y = get_global_id(1) - 1;
    int c = get_global_id(2);
    bool inside = x >= 0 && y >= 0 && x < SIDE && y < SIDE;
    to[(c * (SIDE + 2) + y + 1) * (SIDE + 2) + x + 1] =
        inside ? from[(c * SIDE + y) * SIDE + x] : 0.0f;
}
__kernel void convolve(__global half *out, __global const half *in,
                       __global const half *w) {
    int x = get_global_id(0), y = get_global_id(1), f = get_global_id(2);
    SUM acc = 0;
    for (int c = 0; c < DEPTH; c++)
        for (int t = 0; t < 9; t++)
            acc += (SUM)PIXEL(c, y + t / 3, x + t % 3) *
                   (SUM)w[(f * DEPTH + c) * 9 + t];
    out[(f * SIDE + y) * SIDE + x] = (half)acc;
}
""".lstrip("\n")
side, depth, filters = 8, 96, 4
prg = build(SRC, "-DSIDE=%d -DDEPTH=%d -DSUM=%s"
            % (side, depth, "float" if FIXED else "half"))
x = rng.integers(0, 128, (depth, side, side)) / 64
w = rng.integers(-40, 64, (filters, depth, 9)) / 128
p = np.pad(x, ((0, 0), (1, 1), (1, 1)))
want = expect(sum(
    np.tensordot(w[:, :, t], p[:, t // 3:, t % 3:][:, :side, :side], 1)
    for t in range(9)), np.float16)
padded, out = empty(p.size * 2), empty(want.nbytes)
prg.pad_planes(q, p.shape[::-1], None, padded, up(x.astype(f32)))
prg.convolve(q, want.shape[::-1], None, out, padded, up(w.astype(np.float16)))
check(down(out, want.shape, np.float16), want, 0.13)
