# The kernel is built for doubles, and the host keeps floats.
# cause: layout-mismatch
# verified: yes
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void axpy(global const real *x, global real *y)
{
    y[get_global_id(0)] += 2 * x[get_global_id(0)]; // <-
}
""", "-Dreal=double")
y = app.padded(uniform(256, dtype=np.float32))
app.run("axpy", (256,), (64,), app.padded(uniform(256)), y)
app.read(y)
