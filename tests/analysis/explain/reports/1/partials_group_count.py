# record-on: intel
# explain:
# against: pocl
# truth: The host launches partial_dots with a per-device number of groups but
#   tells gather that there were 32; with 8 groups the partial sums of all
#   vectors land in the first result.
# causes: host-choice
# line:
# source: https://github.com/viennacl/viennacl-dev/commit/d9bed7040de8e39639c98d2777eddf855bf9edf9  # noqa: E501
import numpy as np

from host import FIXED, build, check, dev, down, empty, f32, i32, q, rng, up

SRC = r"""
#define GROUP 32
__kernel void partial_dots(__global float *part, __global const float *x,
                           __global const float *ys, int n, int vectors) {
    __local float acc[GROUP];
    int t = get_local_id(0);
    for (int v = 0; v < vectors; v++) {
        float sum = 0;
        for (int i = get_global_id(0); i < n; i += get_global_size(0))
            sum += x[i] * ys[v * n + i];
        acc[t] = sum;
        for (int s = GROUP / 2; s > 0; s /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (t < s) acc[t] += acc[t + s];
        }
        if (t == 0) part[v * get_num_groups(0) + get_group_id(0)] = acc[0];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
__kernel void gather(__global float *dots, __global const float *part,
                     int groups) {
    int v = get_global_id(0);
    float sum = 0;
    for (int g = 0; g < groups; g++) sum += part[v * groups + g];
    dots[v] = sum;
}
""".lstrip("\n")
prg = build(SRC)
launched = 8 if "Intel" in dev.platform.name else 32  # a tuning table
assumed = launched if FIXED else 32
n, vectors = 3000, 4
x = rng.integers(-9, 10, n).astype(f32)
ys = rng.integers(-9, 10, (vectors, n)).astype(f32)
part, dots = up(np.zeros(vectors * assumed, f32)), empty(vectors * 4)
prg.partial_dots(q, (launched * 32,), (32,), part, up(x), up(ys),
                 i32(n), i32(vectors))
prg.gather(q, (vectors,), (1,), dots, part, i32(assumed))
check(down(dots, vectors, f32), ys @ x)
