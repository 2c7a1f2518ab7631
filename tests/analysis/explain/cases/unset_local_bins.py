# Only as many bins are cleared as the group has work-items.
# cause: uninitialized-memory
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void histogram(global const uchar *pixels, global uint *partial)
{
    local uint bins[256];
    int l = get_local_id(0);
    bins[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(bins + pixels[get_global_id(0)]); // <-
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = l; i < 256; i += get_local_size(0))
        partial[get_group_id(0) * 256 + i] = bins[i]; // <-
}
""")
partial = app.empty(1024 * 8)
app.run("histogram", (1024,), (128,),
        app.buffer(uniform(1024, 0, 256, np.uint8)), partial)
app.read(partial)
