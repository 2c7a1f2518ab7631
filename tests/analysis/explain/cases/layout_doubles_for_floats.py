# The host uploads doubles, so the buffer is twice as large as needed.
# cause: layout-mismatch
# says: 4,000 bytes is 500 x 8, but float takes 4
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void scale(global const float *in, global float *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = 2 * in[i]; // <-
}
""")
out = app.empty(4 * 500)
app.run("scale", (512,), (64,), app.buffer(uniform(500, dtype=np.float64)),
        out, 500)
app.read(out)
