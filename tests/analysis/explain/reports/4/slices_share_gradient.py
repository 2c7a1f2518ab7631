# record-on: intel
# explain: --expect dx=want.npy --kernel input_gradient
# truth: The shortcut for 1x1 filters adds to the gradient without an atomic
#   (line 11), although the output channels are split among work-groups that
#   all add to the same element. The groups are short, so the fault is mostly
#   latent on CPUs. The commit also repairs a stride, which is left out here.
# causes: data-race
# line: 11 29
# source: https://github.com/artyom-beilis/dlprimitives/commit/8b159bb4737827c15ecc661b2a3918ddded167f1  # noqa: E501
from host import build, check, down, expect, f32, i32, mend, q, rng, up

SRC = r"""
void add_atomically(volatile __global float *p, float v) {
    volatile __global int *bits = (volatile __global int *)p;
    int seen = 0, old;
    do {
        old = seen;
        seen = atomic_cmpxchg(bits, old, as_int(as_float(old) + v));
    } while (seen != old);
}
void deposit(__global float *dx, int at, float v) {
#if TAPS == 1
    dx[at] += v;
#else
    add_atomically(dx + at, v);
#endif
}
__kernel void decay(__global float *dx, float beta) {
    dx[get_global_id(0)] *= beta;
}
__kernel void input_gradient(__global float *dx, __global const float *dy,
                             __global const float *w, int outs, int width) {
    int x = get_global_id(0), c = get_global_id(1), ins = get_global_size(1);
    int span = (outs + SLICES - 1) / SLICES, from = get_global_id(2) * span;
    for (int t = 0; t < TAPS; t++) {
        float acc = 0;
        for (int o = from; o < min(outs, from + span); o++)
            acc += dy[o * width + x] * w[(o * ins + c) * TAPS + t];
        int to = x + t - TAPS / 2;
        if (to >= 0 && to < width)
            deposit(dx, c * width + to, acc);
    }
}
""".lstrip("\n")
prg = build(mend(SRC, "#if TAPS == 1", "#if TAPS == 1 && SLICES == 1"),
            "-DTAPS=1 -DSLICES=8")
ins, outs, width = 8, 600, 32
dy = rng.integers(-5, 6, (outs, width)).astype(f32)
w = rng.integers(-8, 9, (outs, ins)).astype(f32) / 8
old = rng.integers(-20, 21, (ins, width)).astype(f32)
want = expect(old / 2 + w.T @ dy, f32)
dx = up(old)
prg.decay(q, (old.size,), None, dx, f32(0.5))
prg.input_gradient(q, (width, ins, 8), (16, 8, 1), dx, up(dy), up(w),
                   i32(outs), i32(width))
check(down(dx, old.shape, f32), want)
