# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: echo is correct, but keeps a large private array across a barrier.
#   PoCL puts a copy for each of the 2048 work-items of the group on one
#   thread's stack, which overflows; small groups run.
# causes: work-group-size unexplained
# line:
# source: https://github.com/pocl/pocl/issues/1525
import numpy as np

from host import FIXED, build, check, down, empty, i32, q, rng, up

SRC = r"""
#define DELAY 1280
__kernel void echo(__global int *out, __global const int *taps,
                   __global const int *gain, int count) {
    int voice = get_global_id(0);
    int line[DELAY];
    for (int t = 0; t < DELAY; t++) line[t] = (gain[voice] * t) & 1023;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (int k = 0; k < count; k++) sum += line[(taps[k] + voice) % DELAY];
    out[voice] = sum;
}
""".lstrip("\n")
prg = build(SRC)
n = 2048
taps = rng.integers(0, 1280, 6).astype(i32)
gain = rng.integers(1, 99, n).astype(i32)
out = empty(n * 4)
prg.echo(q, (n,), (32 if FIXED else n,), out, up(taps), up(gain),
         i32(taps.size))
at = (taps[:, None] + np.arange(n)) % 1280
check(down(out, n, i32), (gain * at & 1023).sum(0))
