# record-on: pocl
# explain:
# truth: The host sets the ulong stride (line 6) from eight bytes at the
#   address of an int, so its upper half is the neighbouring variable. The read
#   at line 10 lands far outside the buffer and crashes.
# causes: out-of-bounds layout-mismatch
# line: 6 8 10
# source: https://github.com/ggml-org/llama.cpp/pull/12174
import numpy as np

from host import FIXED, build, check, down, empty, f32, i32, q, rng, up

SRC = r"""
#define ROW(base, r, pitch) ((__global const float *)((base) + (r) * (pitch)))
__kernel void halve(__global float *table) {
    table[get_global_id(0)] *= 0.5f;
}
__kernel void pick_rows(__global float *out, __global const char *table,
                        __global const int *token, ulong pitch, int cols) {
    int t = get_group_id(0);
    __global const float *from = ROW(table, token[t], pitch);
    for (int c = get_local_id(0); c < cols; c += get_local_size(0))
        out[t * cols + c] = from[c];
}
""".lstrip("\n")
prg = build(SRC)
rows, cols, count = 50, 96, 12
table = rng.standard_normal((rows, cols)).astype(f32)
token = rng.integers(0, rows, count).astype(i32)
# The caller's local variables as they lie in memory: row and plane strides.
strides = np.array([cols * 4, table.nbytes], np.int64 if FIXED else i32)
pitch = strides.view(np.uint64)[0]
weights, out = up(table), empty(count * cols * 4)
prg.halve(q, (table.size,), None, weights)
prg.pick_rows(q, (count * 32,), (32,), out, weights, up(token), pitch,
              i32(cols))
check(down(out, (count, cols), f32), table[token] / 2)
