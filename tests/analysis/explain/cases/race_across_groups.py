# A barrier does not wait for other work-groups.
# cause: data-race
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void norm(global const float *x, global float *partial,
                 global float *result)
{
    int g = get_global_id(0);
    partial[g] = x[g] * x[g]; // <-
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (g == get_global_size(0) - 1) {
        float sum = 0;
        for (int i = 0; i <= g; i++)
            sum += partial[i]; // <-
        *result = sum;
    }
}
""")
result = app.empty(4)
app.run("norm", (512,), (64,), app.buffer(uniform(512)),
        app.buffer(np.zeros(512, np.float32)), result)
app.read(result)
