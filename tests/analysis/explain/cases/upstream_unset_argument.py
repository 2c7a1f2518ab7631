# The first kernel lacks an argument and is never launched, so the selected one
# computes with what the buffer held before.
# cause: failed-call unexplained
# options: --expect out={folder}/want.npy --kernel twice
# says: refused
# sides: pocl
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
kernel void negate(global const float *in, global float *out)
{
    int i = get_global_id(0);
    out[i] = -in[i];
}

kernel void twice(global float *out, global const float *in)
{
    int i = get_global_id(0);
    out[i] = 2 * in[i];
}
""")
values = uniform(64, 1, 2)
given, pooled = app.buffer(values), app.buffer(uniform(64))
out = app.empty(256)
negate = cl.Kernel(app.program, "negate")
negate.set_arg(0, given)
try:
    cl.enqueue_nd_range_kernel(app.queue, negate, (64,), None)
except cl.Error:
    pass
app.run("twice", (64,), None, out, pooled)
app.read(out)
np.save("want.npy", -2 * values)
