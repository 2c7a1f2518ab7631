# record-on: intel
# explain:
# truth: The host scans n + 1 counts instead of n, and shifted_scan stores each
#   sum one place further on, so it writes one int past the buffer (line 14).
#   The fault is latent on CPUs.
# causes: out-of-bounds
# line: 14
# source: https://github.com/inducer/pyopencl/commit/e77c08c57ab966be9ede458a7c7e0ca232af4ebe  # noqa: E501
import numpy as np

from host import FIXED, build, ceil_to, check, down, empty, i32, q, rng, up

SRC = r"""
#define FOR_DIVISORS(d, v) for (int d = 1; d <= (v); d++) if ((v) % d == 0)
__kernel void count_items(__global int *counts, __global const int *value,
                          int n) {
    int i = get_global_id(0), found = 0;
    if (i >= n) return;
    FOR_DIVISORS(d, value[i]) found++;
    counts[i] = found;
}
__kernel void shifted_scan(__global int *starts, __global const int *counts,
                           int size) {
    int i = get_global_id(0), sum = 0;
    if (i >= size) return;
    for (int k = 0; k <= i; k++) sum += counts[k];
    starts[i + 1] = sum;
}
__kernel void write_items(__global int *items, __global const int *starts,
                          __global const int *value, int n) {
    int i = get_global_id(0);
    if (i >= n) return;
    int at = starts[i];
    FOR_DIVISORS(d, value[i]) items[at++] = d;
}
""".lstrip("\n")
prg = build(SRC)
n = 150
value = rng.integers(1, 90, n).astype(i32)
dvalue, grid = up(value), ((ceil_to(n + 1, 32),), (32,))
counts, starts = up(np.zeros(n + 1, i32)), up(np.zeros(n + 1, i32))
prg.count_items(q, *grid, counts, dvalue, i32(n))
size = n if FIXED else starts.size // 4
prg.shifted_scan(q, *grid, starts, counts, i32(size))
total = int(down(starts, n + 1, i32)[-1])
items = empty(total * 4)
prg.write_items(q, *grid, items, starts, dvalue, i32(n))
want = [d for v in value for d in range(1, v + 1) if v % d == 0]
check(down(items, total, i32), np.array(want))
