# record-on: intel
# explain: --expect out=want.npy --kernel radix3
# truth: The odd-radix butterfly ignores the direction in its sine terms (lines
#   8, 10, 11), so the inverse transform is wrong while the forward one is
#   right.
# causes: unexplained
# line: 8 10 11
# missed: a logic error gets only the line that stores the result
# source: https://github.com/clMathLibraries/clFFT/commit/0b16ac948e6d63cb3b592ce5929f0b1c8bfa259d  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, f32, mend, q, rng, up

SRC = r"""
#define SIN60 0.8660254038f
inline float2 times(float2 a, float2 b) {
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
inline void three_point(float2 *a, float2 *b, float2 *c, float dir) {
    float2 sum = *b + *c, diff = *b - *c;
    float2 mid = *a - 0.5f * sum;
    float2 turn = -SIN60 * (float2)(-diff.y, diff.x);
    *a += sum;
    *b = mid + turn;
    *c = mid - turn;
}
__kernel void radix2(__global float2 *tmp, __global const float2 *in) {
    int t = get_global_id(0), i = t / 3 * 6 + t % 3;
    tmp[i] = in[i] + in[i + 3];
    tmp[i + 3] = in[i] - in[i + 3];
}
__kernel void radix3(__global float2 *out, __global const float2 *tmp,
                     float dir) {
    int t = get_global_id(0), k = t & 1, base = t / 2 * 6;
    float2 a = tmp[3 * t], b = tmp[3 * t + 1], c = tmp[3 * t + 2];
    if (k) {
        b = times(b, (float2)(0.5f, dir * SIN60));
        c = times(c, (float2)(-0.5f, dir * SIN60));
    }
    three_point(&a, &b, &c, dir);
    out[base + k] = a;
    out[base + k + 2] = b;
    out[base + k + 4] = c;
}
""".lstrip("\n")
prg = build(mend(SRC, "turn = -SIN60", "turn = dir * SIN60"))
batch = 96
x = rng.standard_normal((batch, 12)).astype(f32)
spectrum = x.astype(np.float64).view(np.complex128)
want = expect((6 * np.fft.ifft(spectrum)).view(np.float64), f32)
tmp, out = empty(x.nbytes), empty(x.nbytes)
prg.radix2(q, (batch * 3,), None, tmp, up(x))
prg.radix3(q, (batch * 2,), None, out, tmp, f32(1))
check(down(out, x.shape, f32), want, 1e-5)
