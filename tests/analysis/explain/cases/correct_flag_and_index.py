# Any work-item that sees an error may leave its mark; all marks are alike.
# cause: none
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
kernel void settle(global const float *old, global float *next,
                   global int *moved)
{
    local int any;
    int g = get_global_id(1) * get_global_size(0) + get_global_id(0);
    any = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    next[g] = 0.5f * old[g];
    if (old[g] > 0.99f)
        any = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (any && !*moved)
        *moved = 1;
}
""")
following, moved = app.empty(4 << 18), app.buffer(np.zeros(1, np.int32))
app.run("settle", (512, 512), (16, 8), app.buffer(uniform(1 << 18)),
        following, moved)
app.read(following)
app.read(moved)
