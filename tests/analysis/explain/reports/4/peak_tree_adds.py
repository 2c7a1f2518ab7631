# record-on: pocl
# explain: --expect peaks=want.npy --kernel measure
# truth: The template of the group reduction keeps the "+=" of the sum in its
#   variant for the maximum, so the peak about doubles at every level of the
#   tree while the sum of squares is right. The mechanism is that of the
#   project's fix of the same day, b05fd8c0.
# causes: unexplained
# line:
# source: https://github.com/OP2/PyOP2/issues/36
import numpy as np

from host import build, check, down, empty, expect, f32, i32, mend, q, rng, up

SRC = r"""
#define TREE(name, step) \
    void name(__local float *t, float mine) { \
        int l = get_local_id(0); \
        t[l] = mine; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        for (int d = 16; d > 0; d /= 2) { \
            if (l < d) step; \
            barrier(CLK_LOCAL_MEM_FENCE); \
        } \
    }
TREE(group_sum, t[l] += t[l + d])
TREE(group_peak, t[l] += fmax(t[l], t[l + d]))
__kernel void relax(__global float *next, __global const float *u, int n) {
    int i = get_global_id(0);
    float left = i > 0 ? u[i - 1] : 0, right = i < n - 1 ? u[i + 1] : 0;
    next[i] = 0.25f * (left + right) + 0.5f;
}
__kernel void measure(__global float *peaks, __global float *squares,
                      __global const float *u, int n) {
    __local float a[32], b[32];
    float top = -FLT_MAX, sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        top = fmax(top, u[i]);
        sum += u[i] * u[i];
    }
    group_peak(a, top);
    group_sum(b, sum);
    if (get_local_id(0) == 0) {
        peaks[get_group_id(0)] = a[0];
        squares[get_group_id(0)] = b[0];
    }
}
""".lstrip("\n")
prg = build(mend(SRC, "+= fmax", "= fmax"))
n, groups = 1024, 4
u = rng.integers(0, 9, n).astype(f32)
now, other, relax = up(u), empty(n * 4), prg.relax
for _ in range(2):
    relax(q, (n,), (32,), other, now, i32(n))
    now, other = other, now
    p = np.pad(u, 1)
    u = (p[:-2] + p[2:]) / 4 + 0.5
want = expect(u.reshape(-1, groups, 32).max((0, 2)), f32)
peaks, squares = empty(groups * 4), empty(groups * 4)
prg.measure(q, (groups * 32,), (32,), peaks, squares, now, i32(n))
assert np.isclose(down(squares, groups, f32).sum(), (u * u).sum())
check(down(peaks, groups, f32), want)
