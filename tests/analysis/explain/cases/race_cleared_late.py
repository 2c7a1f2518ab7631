# No barrier stands between clearing the bins and counting in them.
# cause: data-race
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void histogram(global const uchar *pixels, global uint *bins)
{
    local uint mine[64];
    int l = get_local_id(0);
    mine[l] = 0; // <-
    atomic_inc(&mine[pixels[get_global_id(0)] >> 2]); // <-
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[l], mine[l]);
}
""")
bins = app.buffer(np.zeros(64, np.uint32))
app.run("histogram", (4096,), (64,),
        app.buffer(uniform(4096, 0, 256, np.uint8)), bins)
app.read(bins)
