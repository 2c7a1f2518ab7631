# The selected kernel is right, but the one that feeds it through a copy reads
# beyond its input.
# cause: out-of-bounds unexplained
# options: --expect out={folder}/want.npy --kernel twice
# says: reads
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

kernel void twice(global float *out, global const float *in)
{
    int i = get_global_id(0);
    out[i] = 2 * in[i];
}
""")
values = uniform(64, 1, 2)
rotated, copy, out = app.empty(256), app.empty(256), app.empty(256)
app.run("rotate_left", (64,), None, rotated, app.padded(values))
cl.enqueue_copy(app.queue, copy, rotated)
app.run("twice", (64,), None, out, copy)
app.read(out)
np.save("want.npy", 2 * np.roll(values, -1))
