# The inputs are rounded, but the kernel subtracts the wrong one.
# cause: unexplained
# options: --expect out={folder}/want.npy --kernel subtract
# sides: pocl
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
kernel void square(global float *squares, global const float *in)
{
    int i = get_global_id(0);
    squares[i] = in[i] * in[i];
}

kernel void subtract(global float *out, global const float *squares)
{
    int i = get_global_id(0);
    out[i] = squares[i] - squares[127 - i];
}
""")
values = uniform(128, 100, 100.1)
squares, copy, out = app.empty(512), app.empty(512), app.empty(256)
app.run("square", (128,), None, squares, app.buffer(values))
cl.enqueue_copy(app.queue, copy, squares)
app.run("subtract", (64,), None, out, copy)
exact = np.float64(values) ** 2
np.save("want.npy", np.float32(exact[:64] - exact[64:]))
