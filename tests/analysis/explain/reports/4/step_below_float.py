# record-on: pocl
# explain: --expect curves=want.npy --kernel model
# truth: Pure rounding: the fitter differentiates with a step meant for double,
#   which vanishes when the parameters become float. Every curve is right to
#   float precision, but they are all equal, so the derivative is zero. The
#   twin takes a step that suits float.
# causes: none
# line:
# missed: any difference from a file is a finding, here math-accuracy
# source: https://github.com/SasView/sasmodels/issues/518
import numpy as np

from host import FIXED, build, check, down, empty, expect, f32, q, up

SRC = r"""
typedef struct { float scale, radius, background; } Parameters;
float swollen_coil(float k, float radius) {
    float x = k * radius;
    return 1 / (1 + x * x / 3);
}
__kernel void model(__global float *curves, __global const float *k,
                    __global const Parameters *trials) {
    int i = get_global_id(0), t = get_global_id(1);
    Parameters p = trials[t];
    curves[t * get_global_size(0) + i] =
        p.scale * swollen_coil(k[i], p.radius) + p.background;
}
""".lstrip("\n")
prg = build(SRC)
n = 128
k = np.geomspace(0.002, 0.3, n).astype(f32)
start = np.array([2.0, 40.0, 0.5])
steps = start * np.sqrt(np.finfo(f32 if FIXED else float).eps)
trials = np.vstack([start, start + np.diag(steps)])
exact = trials[:, :1] / (1 + (k * trials[:, 1:2]) ** 2 / 3) + trials[:, 2:]
want = expect(exact, f32)
curves = empty(want.nbytes)
prg.model(q, (n, 4), (32, 1), curves, up(k), up(trials.astype(f32)))
got = down(curves, want.shape, f32).astype(float)
relative = (start / steps)[:, None]
check((got[1:] - got[0]) * relative, (exact[1:] - exact[0]) * relative, 0.01)
