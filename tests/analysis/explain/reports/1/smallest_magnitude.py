# record-on: pocl
# explain: --expect where=want.npy --kernel pick_rows
# truth: pick_rows finds the smallest magnitude as the largest negated one, but
#   starts from 0 (lines 1, 4, 19, 22), which no negated magnitude beats, so it
#   always answers index 0.
# causes: unexplained
# line: 1 4 19 22
# missed: a logic error gets only the line that stores the result
# source: https://github.com/CNugteren/CLBlast/commit/3f9d7bca22e9d689881dcb195f1091a1175a2ed0  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, f32, i32, mend, q, rng, up

SRC = r"""
#if defined(SIGNED_MAX) || defined(SIGNED_MIN)
#define FLOOR (-FLT_MAX)
#else
#define FLOOR 0.0f
#endif
inline float merit(float v) {
#if defined(ABS_MAX) || defined(ABS_MIN)
    v = fabs(v);
#endif
#if defined(SIGNED_MIN) || defined(ABS_MIN)
    v = -v;
#endif
    return v;
}
__kernel void pick_rows(__global int *where, __global const float *x, int n) {
    __local float best[GROUP];
    __local int index[GROUP];
    int t = get_local_id(0), row = get_group_id(0), at = 0;
    float top = FLOOR;
    for (int i = t; i < n; i += GROUP) {
        float m = merit(x[row * n + i]);
        if (m > top) { top = m; at = i; }
    }
    best[t] = top;
    index[t] = at;
    for (int s = GROUP / 2; s > 0; s /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < s && best[t + s] > best[t]) {
            best[t] = best[t + s];
            index[t] = index[t + s];
        }
    }
    if (t == 0) where[row] = index[0];
}
""".lstrip("\n")
prg = build(mend(SRC, "#if defined(SIGNED_MAX) || defined(SIGNED_MIN)",
                 "#ifndef ABS_MAX"), "-DABS_MIN -DGROUP=32")
rows, n = 12, 500
x = rng.standard_normal((rows, n)).astype(f32)
want = expect(np.abs(x).argmin(1), i32)
where = empty(rows * 4)
prg.pick_rows(q, (rows * 32,), (32,), where, up(x), i32(n))
check(down(where, rows, i32), want)
