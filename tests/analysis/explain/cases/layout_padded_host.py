# The host has cl_float3, and the kernel steps in threes.
# cause: layout-mismatch
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void heights(global const float *points, global float *out)
{
    out[get_global_id(0)] = vload3(get_global_id(0), points).z; // <-
}
""")
out = app.empty(4 * 128)
app.run("heights", (128,), (64,),
        app.buffer(uniform((128, 4)) * np.float32([1, 1, 1, 0])), out)
app.read(out)
