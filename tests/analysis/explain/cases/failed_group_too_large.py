# The global size is passed as the work-group size, and the error is dropped.
# cause: failed-call
# verified: yes
# sides: pocl
import contextlib

import pyopencl as cl

from host import App, uniform

app = App("""\
kernel void halve(global float *data)
{
    data[get_global_id(0)] *= 0.5f;
}
""")
data = app.buffer(uniform(8192))
with contextlib.suppress(cl.Error):
    app.run("halve", (8192,), (8192,), data)
app.read(data)
