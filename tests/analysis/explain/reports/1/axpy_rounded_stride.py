# record-on: pocl
# explain: --expect y=want.npy --kernel add_scaled
# truth: add_scaled guards with the number of vectors, not of workers, and
#   strides by the rounded-up global size, so its last pass reads and writes
#   past both vectors (lines 8, 9, 11, 12).
# causes: out-of-bounds
# line: 8 9 11 12
# source: https://github.com/CNugteren/CLBlast/commit/664a238adfd581dd1b2e6ed94592ba956ae117dc  # noqa: E501

from host import (build, ceil_to, check, down, expect, f32, i32, mend, q, rng,
                  up)

SRC = r"""
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
typedef JOIN(float, WIDTH) chunk;
inline chunk scaled_sum(float k, chunk a, chunk b) { return k * a + b; }
__kernel void add_scaled(__global chunk *y, __global const chunk *x,
                         float k, int n) {
    const int me = get_global_id(0);
    const int busy = n / WIDTH, hop = get_global_size(0);
    if (me >= busy) return;
    for (int pass = 0; pass < PASSES; pass++) {
        const int i = pass * hop + me;
        y[i] = scaled_sum(k, x[i], y[i]);
    }
}
""".lstrip("\n")
prg = build(mend(SRC, "n / WIDTH, hop = get_global_size(0)",
                 "n / (WIDTH * PASSES), hop = busy"), "-DWIDTH=2 -DPASSES=4")
n = 8 * 250
x, y = rng.integers(-99, 99, (2, n)).astype(f32)
want = expect(1.5 * x + y, f32)
dx, dy = up(x), up(y)
prg.add_scaled(q, (ceil_to(n // 8, 64),), (64,), dy, dx, f32(1.5), i32(n))
check(down(dy, n, f32), want)
