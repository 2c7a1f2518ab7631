# On an out-of-order queue, the second kernel does not wait for the first.
# cause: missing-sync
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void square(global const float *in, global float *out)
{
    out[get_global_id(0)] = in[get_global_id(0)] * in[get_global_id(0)];
}

kernel void pairs(global const float2 *in, global float *out)
{
    out[get_global_id(0)] = in[get_global_id(0)].x + in[get_global_id(0)].y;
}
""")
app.queue = app.new_queue(out_of_order=True)
squares, out = app.buffer(np.zeros(1024, np.float32)), app.empty(2048)
app.run("square", (1024,), (64,), app.buffer(uniform(1024)), squares)
app.run("pairs", (512,), (64,), squares, out)
app.queue.finish()
app.read(out)
