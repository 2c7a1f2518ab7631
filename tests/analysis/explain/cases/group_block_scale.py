# Weights share a scale with their work-group, whose size the runtime picks.
# cause: work-group-size
# sides: pocl>intel
import numpy as np

from host import App, local, uniform

app = App("""\
kernel void centre(global int *weights, int mean)
{
    weights[get_global_id(0)] -= mean;
}

kernel void quantise(global int *weights, local uint *largest)
{
    if (get_local_id(0) == 0)
        *largest = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    int w = weights[get_global_id(0)];
    atomic_max(largest, abs(w));
    barrier(CLK_LOCAL_MEM_FENCE);
    int step = *largest / 127 + 1;
    weights[get_global_id(0)] = w / step * step;
}
""")
n = 12000
weights = app.buffer((uniform(n, -9, 9) * np.arange(n)).astype(np.int32))
app.run("centre", (n,), None, weights, 17)
app.run("quantise", (n,), None, weights, local(4))
app.read(weights)
