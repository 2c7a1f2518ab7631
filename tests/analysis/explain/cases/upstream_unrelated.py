# A faulty launch and a refused one come first, but neither feeds the selected
# kernel: they share only its constant input, and a buffer that is overwritten.
# cause: unexplained
# options: --expect out={folder}/want.npy --kernel twice
# sides: pocl
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
kernel void rotate_left(global float *out, global const float *in)
{
    int i = get_global_id(0);
    out[i] = in[i + 1];
}

kernel void negate(global float *out, global const float *in)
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
given, pooled = app.padded(values), app.empty(256)
other, out = app.empty(256), app.empty(256)
app.run("rotate_left", (64,), None, pooled, given)
try:
    app.run("negate", (64,), (48,), other, given)
except cl.Error:
    app.read(other)
app.run("negate", (64,), None, pooled, given)
app.run("twice", (64,), None, out, pooled)
app.read(out)
np.save("want.npy", 2 * values)
