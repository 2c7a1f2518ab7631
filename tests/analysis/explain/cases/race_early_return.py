# The work-items beyond the end return before the barrier.
# cause: data-race
# sides: oclgrind
import numpy as np

from host import App, uniform

app = App("""\
kernel void differences(global const int *in, global int *out, int n)
{
    local int tile[64];
    int l = get_local_id(0), g = get_global_id(0);
    if (g >= n)
        return; // <-
    tile[l] = in[g];
    barrier(CLK_LOCAL_MEM_FENCE); // <-
    out[g] = l ? tile[l] - tile[l - 1] : 0;
}
""")
out = app.empty(4 * 200000)
app.run("differences", (200064,), (64,),
        app.buffer(uniform(200000, 0, 99, np.int32)), out, 199990)
app.read(out, 4 * 199990)
