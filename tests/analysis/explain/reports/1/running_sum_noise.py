# record-on: pocl
# explain: --expect total=want.npy --kernel add_carry
# truth: Harmless: a float running sum passes 2^24 and departs from the closed
#   formula by a few units in the last place. The twin sums in double. The
#   mechanism is inferred from the report's program.
# causes: none
# line:
# missed: any difference from a file is a finding, here math-accuracy
# source: https://github.com/inducer/pyopencl/issues/547
import numpy as np

from host import FIXED, build, check, down, empty, expect, f32, i32, mend, q

SRC = r"""
typedef float sum_t;
#define SPAN 128
#define TERM(i) ((sum_t)(i))
__kernel void scan_spans(__global sum_t *inner, __global sum_t *last) {
    int g = get_global_id(0);
    sum_t run = 0;
    for (int i = g * SPAN; i < (g + 1) * SPAN; i++)
        inner[i] = run += TERM(i);
    last[g] = run;
}
__kernel void scan_carries(__global sum_t *carry, __global const sum_t *last,
                           int spans) {
    sum_t run = 0;
    for (int g = 0; g < spans; g++) {
        carry[g] = run;
        run += last[g];
    }
}
__kernel void add_carry(__global float *total, __global const sum_t *inner,
                        __global const sum_t *carry) {
    int i = get_global_id(0);
    total[i] = inner[i] + carry[i / SPAN];
}
""".lstrip("\n")
prg = build(mend(SRC, "typedef float", "typedef double"))
n, size = 65536, 8 if FIXED else 4
spans, k = n // 128, np.arange(n)
want = expect(k * (k + 1) // 2, f32)
inner, last, carry = (empty(m * size) for m in (n, spans, spans))
total = empty(n * 4)
prg.scan_spans(q, (spans,), (64,), inner, last)
prg.scan_carries(q, (1,), (1,), carry, last, i32(spans))
prg.add_carry(q, (n,), (64,), total, inner, carry)
check(down(total, n, f32), want)
