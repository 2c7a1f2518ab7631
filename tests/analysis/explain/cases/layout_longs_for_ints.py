# The indices are 64-bit integers on the host.
# cause: layout-mismatch
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void gather(global const float *in, global const int *from,
                   global float *out)
{
    out[get_global_id(0)] = in[from[get_global_id(0)]]; // <-
}
""")
out = app.empty(4 * 256)
app.run("gather", (256,), (64,), app.buffer(uniform(100)),
        app.buffer(uniform(256, 0, 100, np.int64)), out)
app.read(out)
