# Nothing is stored outside the mask, and the host reads the whole picture.
# cause: unwritten-output
# sides: oclgrind
import numpy as np

from host import App, uniform

app = App("""\
kernel void masked(global const float *in, global const uchar *mask,
                   global float *out)
{
    int i = get_global_id(0);
    if (mask[i]) // <-
        out[i] = in[i];
}
""")
out = app.empty(1024)
app.run("masked", (256,), (64,), app.buffer(uniform(256)),
        app.buffer(uniform(256, 0, 2, np.uint8)), out)
app.read(out)
