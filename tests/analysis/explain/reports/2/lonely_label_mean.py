# record-on: intel
# explain:
# truth: An object that touches no other has a count of zero, and line 21
#   divides zero by it.
# causes: non-finite
# line: 21
# source: https://github.com/clEsperanto/clij-opencl-kernels/commit/66306a87885c39ae4f37640d156b58014491354b  # noqa: E501
import numpy as np

from host import build, check, down, empty, f32, i32, mend, q, rng, up

SRC = r"""
#define CELL(m, a, b) m[(b) * labels + (a)]
__kernel void distances(__global float *apart, __global const float2 *centre,
                        int labels) {
    int a = get_global_id(0), b = get_global_id(1);
    CELL(apart, a, b) = distance(centre[a], centre[b]);
}
__kernel void mark_touching(__global uchar *touch, __global const float *apart,
                            float reach, int labels) {
    int a = get_global_id(0), b = get_global_id(1);
    CELL(touch, a, b) = a != b && CELL(apart, a, b) < reach;
}
__kernel void mean_gap(__global float *mean, __global const uchar *touch,
                       __global const float *apart, int labels) {
    int me = get_global_id(0), touching = 0;
    float sum = 0;
    for (int other = 0; other < labels; other++)
        if (CELL(touch, other, me)) {
            sum += CELL(apart, other, me);
            touching++;
        }
    mean[me] = sum / touching;
}
""".lstrip("\n")
prg = build(mend(SRC, "sum / touching", "sum / max(touching, 1)"))
n = 60
centre = rng.integers(0, 100, (n, 2)).astype(f32)
apart, touch, mean = empty(n * n * 4), empty(n * n), empty(n * 4)
prg.distances(q, (n, n), None, apart, up(centre), i32(n))
prg.mark_touching(q, (n, n), None, touch, apart, f32(9.5), i32(n))
prg.mean_gap(q, (n,), None, mean, touch, apart, i32(n))
d = np.linalg.norm(centre[:, None] - centre, axis=2)
near = (d < 9.5) & ~np.eye(n, dtype=bool)
check(down(mean, n, f32), (d * near).sum(1) / near.sum(1).clip(1), 1e-4)
