# record-on: pocl
# explain:
# against: fixed
# truth: The host merges two axes whenever the inner stride of an operand is 0,
#   so it passes one flat axis and the broadcast column gives its first value
#   to every row. The repaired run passes other shapes and strides.
# causes: host-choice
# line:
# source: https://github.com/Theano/libgpuarray/commit/eacab8e994ea01a8bccd747b2a8eb8c5e7871084  # noqa: E501
from host import FIXED, build, check, down, empty, f32, i32, q, rng, up

SRC = r"""
#define OFFSET(name) (outer * name##_outer + inner * name##_inner)
__kernel void scale_rows(__global float *out, int n, int inner_size,
                         __global const float *a, int a_outer, int a_inner,
                         __global const float *b, int b_outer, int b_inner) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        int outer = i / inner_size, inner = i % inner_size;
        out[i] = a[OFFSET(a)] * b[OFFSET(b)];
    }
}
""".lstrip("\n")
prg = build(SRC)
rows, cols = 30, 50
a = rng.integers(-9, 10, (rows, cols)).astype(f32)
b = rng.integers(1, 99, (rows, 1)).astype(f32)
inner_size, strides = cols, [(cols, 1), (1, 0)]
if all(outer == cols * inner or (inner == 0 and not FIXED)
       for outer, inner in strides):
    inner_size, strides = rows * cols, [(0, inner) for _, inner in strides]
out = empty(a.nbytes)
prg.scale_rows(q, (256,), (64,), out, i32(a.size), i32(inner_size),
               up(a), *i32(strides[0]), up(b), *i32(strides[1]))
check(down(out, a.shape, f32), a * b)
