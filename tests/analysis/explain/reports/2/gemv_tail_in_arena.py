# record-on: intel
# explain: --expect arena=want.npy --kernel matvec_q4
# truth: The range is padded to whole work-groups and line 17 stores two rows
#   without a bound. The tail overwrites the next tensor of the arena and runs
#   on past the buffer's end.
# causes: out-of-bounds
# line: 17
# source: https://github.com/ggml-org/llama.cpp/pull/25640
import numpy as np

from host import (build, ceil_to, check, down, expect, f32, i32, mend, q, rng,
                  u32, up)

SRC = r"""
#define BLOCK 8
inline float block_dot(uint packed, __global const float *x) {
    float sum = 0;
    for (int k = 0; k < BLOCK; k++)
        sum += ((int)(packed >> 4 * k & 15) - 8) * x[k];
    return sum;
}
__kernel void matvec_q4(__global float *arena, __global const uint *weights,
                        int in_at, int out_at, int blocks, int rows) {
    int pair = get_global_id(0), padded = 2 * get_global_size(0);
    float2 acc = 0;
    for (int b = 0; b < blocks; b++) {
        uint2 w = vload2(pair, weights + b * padded);
        acc.x += block_dot(w.x, arena + in_at + b * BLOCK);
        acc.y += block_dot(w.y, arena + in_at + b * BLOCK);
    }
    vstore2(acc, pair, arena + out_at);
}
""".lstrip("\n")
prg = build(mend(SRC, "    vstore2(", "    if (2 * pair < rows) vstore2("))
rows, cols, after = 202, 64, 48
padded = ceil_to(rows, 128)
w = np.full((padded, cols), 8)
w[:rows] = rng.integers(0, 16, (rows, cols))
packed = (w.reshape(padded, -1, 8) << 4 * np.arange(8)).sum(2).T.astype(u32)
tensors = rng.integers(1, 9, cols + rows + after).astype(f32)
want = tensors.copy()
want[cols:cols + rows] = (w[:rows] - 8) @ tensors[:cols]
expect(want, f32)
arena = up(tensors)
prg.matvec_q4(q, (padded // 2,), (64,), arena, up(packed), i32(0), i32(cols),
              i32(cols // 8), i32(rows))
check(down(arena, tensors.size, f32), want)
