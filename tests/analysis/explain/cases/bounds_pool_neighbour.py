# The last offset lands in the next sub-buffer of a pool.
# cause: out-of-bounds
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void offsets(global const int *lengths, global int *starts)
{
    int row = get_global_id(0), sum = 0;
    for (int i = 0; i <= row; i++)
        sum += lengths[i];
    if (row == 0)
        starts[0] = 0;
    starts[row + 1] = sum; // <-
}

kernel void weigh(global const int *starts, global int *weights)
{
    weights[get_global_id(0)] *= starts[get_global_id(0)] + 1;
}
""")
pool = app.buffer(uniform(3 * 128, 1, 9, np.int32))
lengths, starts, weights = (pool.get_sub_region(512 * i, 512)
                            for i in range(3))
app.run("offsets", (128,), (32,), lengths, starts)
app.run("weigh", (128,), (32,), starts, weights)
app.read(weights)
