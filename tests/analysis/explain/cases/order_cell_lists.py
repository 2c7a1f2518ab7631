# Linked lists are built with atomic_xchg, and then summed in list order.
# cause: execution-order
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
kernel void link(global const float *x, global int *head, global int *next)
{
    int i = get_global_id(0);
    next[i] = atomic_xchg(&head[(int)(x[i] * 32)], i); // <-
}

kernel void density(global const float *x, global const int *head,
                    global const int *next, global float *out)
{
    float sum = 0;
    for (int i = head[get_global_id(0)]; i >= 0; i = next[i])
        sum += x[i];
    out[get_global_id(0)] = sum;
}
""")
x, head = app.buffer(uniform(8192)), app.buffer(np.full(32, -1, np.int32))
links, out = app.empty(4 * 8192), app.empty(4 * 32)
app.run("link", (8192,), (64,), x, head, links)
app.run("density", (32,), (8,), x, head, links, out)
app.read(out)
