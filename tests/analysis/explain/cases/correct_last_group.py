# The group that finishes last adds up what all have stored with atomics.
# cause: none
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
kernel void total(global const int *in, global int *partial,
                  global uint *done, global int *out)
{
    local int sum;
    if (get_local_id(0) == 0)
        sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&sum, in[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0))
        return;
    atomic_xchg(partial + get_group_id(0), sum);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    if (atomic_inc(done) == get_num_groups(0) - 1) {
        int all = 0;
        for (int i = 0; i < get_num_groups(0); i++)
            all += atomic_or(partial + i, 0);
        *out = all;
    }
}
""")
out = app.empty(4)
app.run("total", (2048,), (64,), app.buffer(uniform(2048, 0, 99, np.int32)),
        app.empty(4 * 32), app.buffer(np.zeros(1, np.uint32)), out)
app.read(out)
