# The input is still mapped for writing when the kernel runs.
# cause: missing-sync
# sides: pocl
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
kernel void twice(global const float *in, global float *out)
{
    out[get_global_id(0)] = 2 * in[get_global_id(0)];
}
""")
data, out = app.empty(1024), app.empty(1024)
view, _ = cl.enqueue_map_buffer(app.queue, data, cl.map_flags.WRITE, 0, 256,
                                np.float32)
view[:] = uniform(256)
app.run("twice", (256,), (64,), data, out)
app.read(out)
