# The buffer has room for float3, but the host packs three floats a point.
# cause: layout-mismatch
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void heights(global const float3 *points, global float *out)
{
    out[get_global_id(0)] = points[get_global_id(0)].z; // <-
}
""")
points = np.concatenate([uniform(3 * 128), np.zeros(128, np.float32)])
out = app.empty(4 * 128)
app.run("heights", (128,), (64,), app.buffer(points), out)
app.read(out)
