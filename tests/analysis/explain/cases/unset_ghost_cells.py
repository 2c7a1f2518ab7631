# The second grid's boundary is never set, and the grids are swapped.
# cause: uninitialized-memory
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void diffuse(global const double *u, global double *next, int n)
{
    int i = (get_global_id(1) + 1) * n + get_global_id(0) + 1;
    next[i] = 0.25 * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]); // <-
}

kernel void probe(global const double *u, global double *out, int n)
{
    out[get_global_id(0)] = u[n / 2 * n + get_global_id(0) + 1];
}
""")
u, v = app.buffer(uniform(34 * 34, dtype=np.float64)), app.empty(8 * 34 * 34)
out = app.empty(8 * 32)
for _ in range(40):
    app.run("diffuse", (32, 32), (8, 8), u, v, 34)
    u, v = v, u
app.run("probe", (32,), (8,), u, out, 34)
app.read(out)
