# record-on: pocl
# explain: --expect out=want.npy --kernel mix_values
# truth: Without a mask, scores is built with one parameter fewer, but the host
#   still sets the mask. The later arguments shift, setting them and the launch
#   fail, the errors are only logged, and the next kernel uses the pool's old
#   contents.
# causes: failed-call
# line:
# source: https://github.com/alibaba/MNN/pull/4659
import numpy as np
import pyopencl as cl

from host import FIXED, build, check, down, empty, expect, f32, i32, q, rng, up

SRC = r"""
__kernel void scores(__global const float4 *query, __global const float4 *key,
#ifdef MASKED
                     __global const float *mask,
#endif
                     __global float *score, int keys, float scale) {
    int k = get_global_id(0), row = get_global_id(1);
    float s = scale * dot(query[row], key[k]);
#ifdef MASKED
    s += mask[row * keys + k];
#endif
    score[row * keys + k] = s;
}
__kernel void mix_values(__global float4 *out, __global const float *score,
                         __global const float4 *value, int keys) {
    int row = get_global_id(0);
    float4 acc = 0;
    float total = 0;
    for (int k = 0; k < keys; k++) {
        float weight = exp(score[row * keys + k]);
        acc += weight * value[k];
        total += weight;
    }
    out[row] = acc / total;
}
""".lstrip("\n")
prg = build(SRC)


def logged(call, *arguments):
    try:
        call(*arguments)
    except cl.Error as error:
        print("backend:", str(error).splitlines()[0])


rows, keys = 48, 32
a, k, v = (rng.random((m, 4)).astype(f32) for m in (rows, keys, keys))
weight = np.exp(0.5 * a.astype(np.float64) @ k.T)
want = expect(weight @ v / weight.sum(1)[:, None], f32)
pooled, out = up(rng.random(rows * keys).astype(f32)), empty(a.nbytes)
mask = [] if FIXED else [up(np.zeros(rows * keys, f32))]
arguments = [up(a), up(k), *mask, pooled, i32(keys), f32(0.5)]
scores = prg.scores
for index, argument in enumerate(arguments):
    logged(scores.set_arg, index, argument)
logged(cl.enqueue_nd_range_kernel, q, scores, (keys, rows), (16, 4))
prg.mix_values(q, (rows,), (16,), out, pooled, up(v), i32(keys))
check(down(out, a.shape, f32), want, 1e-5)
