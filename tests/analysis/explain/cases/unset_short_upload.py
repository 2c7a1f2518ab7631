# The upload's size is in elements, and a copy carries the gap along.
# cause: uninitialized-memory
# sides: pocl
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
kernel void threshold(global const int *in, global uchar *mask, int limit)
{
    size_t i = get_global_id(0);
    mask[i] = in[i] > limit ? 255 : 0; // <-
}
""")
staging, data, mask = app.empty(4096), app.empty(4096), app.empty(1024)
cl.enqueue_copy(app.queue, staging, uniform(256, 0, 1000, np.int32))
cl.enqueue_copy(app.queue, data, staging)
app.run("threshold", (1024,), (64,), data, mask, 500)
app.read(mask)
