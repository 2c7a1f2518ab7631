# Padded points are read in slices, of which one ends at three quarters.
# cause: none
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void heights(global const float *points, global float *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = points[4 * i + 2];
}
""")
points = app.buffer(uniform((256, 4)) * np.float32([1, 1, 1, 0]))
out = app.empty(4 * 256)
for start in 128, 0, 64, 192:
    app.run("heights", (64,), None, points, out, 256, global_offset=(start,))
app.read(out)
