# record-on: intel
# explain: --expect mean=want.npy --kernel channel_mean
# truth: channel_mean accumulates in half on devices that have it (line 11), so
#   sums above 65504 become infinite.
# causes: non-finite
# line: 11
import numpy as np

from host import build, check, down, empty, f32, i32, mend, q, rng, up

SRC = r"""
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half acc_t;
#else
typedef float acc_t;
#endif
__kernel void activate(__global float *x) { x[get_global_id(0)] = fmax(x[get_global_id(0)], 0.0f); }
__kernel void channel_mean(__global float *mean, __global const float *x, int area) {
    const int c = get_global_id(0);
    acc_t sum = 0;
    for (int i = 0; i < area; i++) sum += (acc_t)x[c * area + i];
    mean[c] = (float)sum / area;
}
""".lstrip("\n")  # noqa: E501
SRC = mend(SRC, "typedef half acc_t", "typedef float acc_t")
prg = build(SRC)
ch, area = 32, 1024
x = rng.integers(-40, 300, (ch, area)).astype(f32)
x[::2] //= 64
d, out = up(x), empty(ch * 4)
prg.activate(q, (x.size,), None, d)
prg.channel_mean(q, (ch,), None, out, d, i32(area))
want = np.maximum(x, 0).mean(1).astype(f32)
np.save("want.npy", want)
got = down(out, ch, f32)
print(got[:4])
check(got, want, 0.05)
