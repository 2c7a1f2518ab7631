# record-on: pocl
# explain: --expect out=want.npy --kernel layer_norm
# truth: The host takes the row length, 40, as the work-group size, but the
#   halving loop at line 5 only sums every lane if that is a power of two.
# causes: work-group-size
# line: 5 6 7
# twin: work-group-size
# source: https://github.com/ggml-org/ggml/commit/505842b49e21c5ae60284bad92d2f9c1625f1873  # noqa: E501
import numpy as np
import pyopencl as cl

from host import FIXED, build, check, down, empty, expect, f32, i32, q, rng, up

SRC = r"""
inline float group_sum(float v, __local float *lanes) {
    uint me = get_local_id(0);
    lanes[me] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
        if (me < step)
            lanes[me] += lanes[me + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    v = lanes[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return v;
}
#define EACH(c) for (int c = get_local_id(0); c < cols; c += get_local_size(0))
__kernel void layer_norm(__global float *out, __global const float *in,
                         int cols, float eps, __local float *lanes) {
    int row = get_group_id(0) * cols;
    float part = 0;
    EACH(c) part += in[row + c];
    float mean = group_sum(part, lanes) / cols;
    part = 0;
    EACH(c) part += (in[row + c] - mean) * (in[row + c] - mean);
    float gain = 1 / sqrt(group_sum(part, lanes) / cols + eps);
    EACH(c) out[row + c] = (in[row + c] - mean) * gain;
}
""".lstrip("\n")
prg = build(SRC)
rows, cols = 24, 40
x = rng.normal(1, 2, (rows, cols)).astype(f32)
centred = x - x.mean(1, np.float64, keepdims=True)
want = expect(centred / np.sqrt(centred.var(1, keepdims=True) + 1e-5), f32)
lanes = min(64, 1 << (cols - 1).bit_length() if FIXED else cols)
out = empty(x.nbytes)
prg.layer_norm(q, (rows * lanes,), (lanes,), out, up(x), i32(cols), f32(1e-5),
               cl.LocalMemory(lanes * 4))
check(down(out, x.shape, f32), want, 1e-5)
