# record-on: pocl
# explain:
# truth: The level of a tank falls below zero after some hundred steps, and
#   flux then takes the square root of it at line 3.
# causes: non-finite
# line: 3
import numpy as np
import pyopencl as cl

from host import build, mend, q, up

SRC = """kernel void flux(global const float *h, global float *f) {
    int i = get_global_id(0);
    f[i] = 0.5f * sqrt(h[i]);
}
kernel void advance(global float *h, global const float *f, float dt) {
    int i = get_global_id(0);
    h[i] -= dt * f[i];
}"""
prg = build(mend(SRC, "sqrt(h[i])", "sqrt(fmax(h[i], 0.0f))"))
level = np.linspace(1, 4, 256).astype(np.float32)
h, f = up(level), up(level * 0)
flux, advance = prg.flux, prg.advance
for _ in range(600):
    flux(q, (256,), None, h, f)
    advance(q, (256,), None, h, f, np.float32(0.01))
cl.enqueue_copy(q, level, h)
print("WRONG" if np.isnan(level).any() else "OK")
