# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: The CPU variant of relax assumes groups of one work-item: all of them
#   fill the same local window (line 11) and read it (lines 5 and 12), but the
#   groups have 16.
# causes: data-race
# line: 11 5 12
# source: https://github.com/ddemidov/vexcl/commit/b6983c4a33d96bf9fce45961c960af2e8e702320  # noqa: E501
import numpy as np
import pyopencl as cl

from host import (FIXED, build, ceil_to, check, down, empty, f32, i32, q, rng,
                  up)

SRC = r"""
inline float fetch(__global const float *u, int i, int n) {
    return u[clamp(i, 0, n - 1)];
}
inline float rule(__local const float *w) {
    return (w[-1] + w[1]) * 0.25f + w[0] * 0.5f;
}
__kernel void relax(__global float *next, __global const float *u, int n,
                    int halo, __local float *window) {
    int i = get_global_id(0);
    for (int k = 0; k <= 2 * halo; k++)
        window[k] = fetch(u, i - halo + k, n);
    if (i < n) next[i] = rule(window + halo);
}
""".lstrip("\n")
prg = build(SRC)
n, group = 500, 1 if FIXED else 16
want = rng.integers(0, 256, n).astype(f32)
now, then = up(want), empty(n * 4)
for step in range(3):
    prg.relax(q, (ceil_to(n, group),), (group,), then, now, i32(n), i32(1),
              cl.LocalMemory((group + 2) * 4))
    now, then = then, now
    want = np.convolve(np.pad(want, 1, "edge"), [.25, .5, .25], "valid")
check(down(now, n, f32), want)
