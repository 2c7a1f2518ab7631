# The size of the local argument is given in elements, not in bytes.
# cause: out-of-bounds
# verified: yes
# sides: oclgrind
import numpy as np

from host import App, local, uniform

app = App("""\
kernel void reverse(global double *data, local double *tile)
{
    int l = get_local_id(0), n = get_local_size(0);
    tile[l] = data[get_global_id(0)]; // <-
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[n - 1 - l]; // <-
}
""")
data = app.buffer(uniform(256, dtype=np.float64))
app.run("reverse", (256,), (64,), data, local(64))
app.read(data)
