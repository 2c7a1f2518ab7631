# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: The loop of strip_product that should clear the private sums declares
#   its counter without a value (line 9), so the sums (line 8, used at 19) may
#   keep whatever they held.
# causes: uninitialized-memory
# line: 9 8 19 10
# source: https://github.com/pocl/pocl/issues/925
from host import build, check, down, empty, f32, i32, mend, q, rng, up

SRC = r"""
#define TILE 8
#define STRIP 4
__kernel void strip_product(__global float *c, __global const float *a,
                            __global const float *b, int inner, int cols) {
    __local float ta[TILE][TILE], tb[TILE][TILE];
    int lx = get_local_id(0) * STRIP, ly = get_local_id(1);
    int x = get_global_id(0) * STRIP, y = get_global_id(1);
    float sums[STRIP];
    for (int s; s < STRIP; s++)
        sums[s] = 0;
    for (int base = 0; base < inner; base += TILE) {
        for (int s = 0; s < STRIP; s++) {
            ta[ly][lx + s] = a[y * inner + base + lx + s];
            tb[ly][lx + s] = b[(base + ly) * cols + x + s];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            for (int s = 0; s < STRIP; s++)
                sums[s] += ta[ly][k] * tb[k][lx + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int s = 0; s < STRIP; s++) c[y * cols + x + s] = sums[s];
}
""".lstrip("\n")
prg = build(mend(SRC, "int s; s <", "int s = 0; s <"))
rows, inner, cols = 24, 32, 40
a = rng.integers(-5, 6, (rows, inner)).astype(f32)
b = rng.integers(-5, 6, (inner, cols)).astype(f32)
c = empty(rows * cols * 4)
prg.strip_product(q, (cols // 4, rows), (2, 8), c, up(a), up(b),
                  i32(inner), i32(cols))
check(down(c, (rows, cols), f32), a @ b)
