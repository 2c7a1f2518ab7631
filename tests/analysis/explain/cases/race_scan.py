# A scan in place needs a barrier between reading and writing too.
# cause: data-race
# verified: yes
# sides: pocl
import numpy as np

from host import App, local, uniform

app = App("""\
static uint scan(local uint *sums, uint value)
{
    uint l = get_local_id(0);
    sums[l] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = 1; step < get_local_size(0); step <<= 1) {
        if (l >= step)
            sums[l] += sums[l - step]; // <-
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return sums[l];
}

kernel void prefix(global uint *data, local uint *sums)
{
    data[get_global_id(0)] = scan(sums, data[get_global_id(0)]);
}
""")
data = app.buffer(uniform(1024, 0, 9, np.uint32))
app.run("prefix", (1024,), (128,), data, local(512))
app.read(data)
