# An arena holds an optimiser's two moments, and only the first is cleared.
# cause: uninitialized-memory
# sides: pocl
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
kernel void gradient(global const half *weights, global const float *target,
                     global float *slope)
{
    size_t i = get_global_id(0);
    slope[i] = vload_half(i, weights) - target[i];
}

kernel void adamax(global half *weights, global const float *slope,
                   global float *mean, global float *peak, float rate)
{
    size_t i = get_global_id(0);
    float m = mix(slope[i], mean[i], 0.9f);
    float u = fmax(0.999f * peak[i], fabs(slope[i])); // <-
    mean[i] = m;
    peak[i] = u; // <-
    vstore_half(vload_half(i, weights) - rate * m / (u + 1e-8f), i, weights);
}
""")
n = 2048
arena = app.empty(3 * 4 * n)
slope, mean, peak = (arena.get_sub_region(4 * n * i, 4 * n) for i in range(3))
cl.enqueue_fill_buffer(app.queue, arena, np.float32(0), 0, 2 * 4 * n)
weights = app.buffer(uniform(n, -1, 1, np.float16))
target = app.buffer(uniform(n, -1, 1))
for _ in range(6):
    app.run("gradient", (n,), (64,), weights, target, slope)
    app.run("adamax", (n,), (64,), weights, slope, mean, peak, 0.1)
app.read(weights)
