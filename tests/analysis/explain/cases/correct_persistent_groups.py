# Groups take tiles from a counter in any order, and each tile has its place.
# cause: none
# sides: pocl>intel
import numpy as np

from host import App

app = App("""\
static ushort collatz(ulong n)
{
    ushort steps = 0;
    for (; n > 1; steps++)
        n = n & 1 ? 3 * n + 1 : n >> 1;
    return steps;
}

kernel void work(volatile global int *next, int tiles, global ushort *steps)
{
    local int taken;
    for (;;) {
        if (get_local_id(0) == 0)
            taken = atomic_inc(next);
        barrier(CLK_LOCAL_MEM_FENCE);
        int tile = taken;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (tile >= tiles)
            break;
        size_t i = tile * get_local_size(0) + get_local_id(0);
        steps[i] = collatz(i + 1);
    }
}
""")
steps = app.empty(2 * 16 * 40)
app.run("work", (64,), (16,), app.buffer(np.zeros(1, np.int32)), 40, steps)
app.read(steps)
