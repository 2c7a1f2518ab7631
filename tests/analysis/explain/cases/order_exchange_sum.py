# Floats are added to local sums by taking them out and putting them back.
# cause: execution-order
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
#define BINS 9

static void add(volatile local float *sum, float value)
{
    while (value != 0) {
        float taken = atomic_xchg(sum, 0.0f); // <-
        value = atomic_xchg(sum, taken + value); // <-
    }
}

kernel void orientations(global const uchar *bin, global const float *weight,
                         global float *cells)
{
    local float sums[BINS];
    int l = get_local_id(1) * 8 + get_local_id(0);
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    int cell = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    if (l < BINS)
        sums[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    add(sums + bin[i], weight[i]); // <-
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < BINS)
        cells[cell * BINS + l] = sums[l];
}
""")
cells = app.empty(4 * 9 * 32)
app.run("orientations", (64, 32), (8, 8),
        app.buffer(uniform(2048, 0, 9, np.uint8)),
        app.buffer(uniform(2048, 0.01, 30)), cells)
app.read(cells)
