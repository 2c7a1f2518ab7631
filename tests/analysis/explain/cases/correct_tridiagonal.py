# A solver's scratch is written going down a column and read coming back up.
# cause: none
# sides: pocl
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
typedef struct {
    char is_fixed;
    double value;
} Boundary;

kernel void thomas(global double *x, global double *scratch, int n, double r,
                   Boundary top)
{
    size_t stride = get_global_size(0);
    global double *d = x + get_global_id(0), *c = scratch + get_global_id(0);
    double upper, right;
    for (int i = 0; i < n; i++) {
        double pivot = 1 + 2 * r + (i ? r * upper : 0);
        double below = i ? right : top.is_fixed ? top.value : 0;
        right = (d[i * stride] + r * below) / pivot;
        upper = -r / pivot;
        d[i * stride] = right;
        if (i < n - 1)
            c[i * stride] = upper;
    }
    for (size_t i = n - 1; i-- > 0;)
        d[i * stride] -= c[i * stride] * d[(i + 1) * stride];
}
""")
x, scratch = app.empty(8 * 24 * 64), app.empty(8 * 32 * 64)
view, _ = cl.enqueue_map_buffer(app.queue, x,
                                cl.map_flags.WRITE_INVALIDATE_REGION, 0,
                                (24, 64), np.float64)
view[:] = uniform((24, 64))
view.base.release(app.queue)
top = np.array((1, 3.5), np.dtype("i1, f8", align=True))
for _ in range(3):
    app.run("thomas", (64,), (16,), x, scratch, 24, np.float64(0.4),
            top.tobytes())
app.read(x)
