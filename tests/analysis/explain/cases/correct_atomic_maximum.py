# A float maximum by compare-and-swap is the same in any order.
# cause: none
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
static void raise(volatile global int *to, float value)
{
    int old = atomic_or(to, 0);
    while (as_float(old) < value)
        old = atomic_cmpxchg(to, old, as_int(value));
}

kernel void peaks(global const float *in, global int *peak, global uint *count)
{
    local uint above;
    if (get_local_id(0) == 0)
        above = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    float v = in[get_global_id(0)];
    raise(peak + get_global_id(0) % 4, v);
    if (v > 0.5f)
        atomic_inc(&above);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atomic_add(count, above);
}
""")
peak, count = (app.buffer(np.zeros(n, np.int32)) for n in (4, 1))
app.run("peaks", (4096,), (64,), app.buffer(uniform(4096)), peak, count)
app.read(peak)
app.read(count)
