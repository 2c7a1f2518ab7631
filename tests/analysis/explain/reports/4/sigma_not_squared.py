# record-on: intel
# explain: --expect out=want.npy --kernel divide_out
# truth: Of the two kernels that gather similar patches, the one for the
#   backward shift divides the squared distance by sigma rather than by its
#   square, so half of the weights are too small.
# causes: unexplained
# line:
# source: https://github.com/maweigert/gputools/commit/e3b81690c998e5010f3bed4dfa10e32f399709dc  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, f32, i32, mend, q, rng, up

SRC = r"""
#define AT(a, i) a[clamp(i, 0, n - 1)]
__kernel void patch_distance(__global float *d, __global const float *in,
                             int n, int shift) {
    int i = get_global_id(0);
    float sum = 0;
    for (int k = -1; k <= 1; k++) {
        float gap = AT(in, i + k) - AT(in, i + k + shift);
        sum += gap * gap;
    }
    d[i] = sum;
}
__kernel void gather_ahead(__global float2 *acc, __global const float *in,
                           __global const float *d, int n, int shift,
                           float sigma) {
    int i = get_global_id(0);
    float weight = exp(-d[i] / (sigma * sigma));
    acc[i] += weight * (float2)(AT(in, i + shift), 1);
}
__kernel void gather_behind(__global float2 *acc, __global const float *in,
                            __global const float *d, int n, int shift,
                            float sigma) {
    int i = get_global_id(0);
    float weight = exp(-AT(d, i - shift) / sigma);
    acc[i] += weight * (float2)(AT(in, i - shift), 1);
}
__kernel void divide_out(__global float *out, __global const float2 *acc) {
    int i = get_global_id(0);
    out[i] = acc[i].x / acc[i].y;
}
""".lstrip("\n")
prg = build(mend(SRC, "/ sigma)", "/ (sigma * sigma))"))
distance, gathers = prg.patch_distance, (prg.gather_ahead, prg.gather_behind)
n, sigma = 512, 12
x = (np.repeat(rng.uniform(50, 200, 16), 32) + rng.normal(0, 4, n)).astype(f32)
src, d, out = up(x), empty(n * 4), empty(n * 4)
acc = up(np.stack([x, np.ones(n, f32)], 1))
i, total, weights = np.arange(n), x.astype(float), np.ones(n)


def at(a, where):
    return a.take(where, mode="clip").astype(float)


for shift in (1, 2, 3):
    distance(q, (n,), (64,), d, src, i32(n), i32(shift))
    for gather in gathers:
        gather(q, (n,), (64,), acc, src, d, i32(n), i32(shift), f32(sigma))
    gap = sum((at(x, i + k) - at(x, i + k + shift)) ** 2 for k in (-1, 0, 1))
    ahead = np.exp(-gap / sigma ** 2)
    behind = at(ahead, i - shift)
    total += ahead * at(x, i + shift) + behind * at(x, i - shift)
    weights += ahead + behind
want = expect(total / weights, f32)
prg.divide_out(q, (n,), (64,), out, acc)
check(down(out, n, f32), want, 1e-3)
