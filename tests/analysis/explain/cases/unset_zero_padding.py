# Rows are copied into longer ones for a correlation, and the rest is not set.
# cause: uninitialized-memory
# sides: pocl
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
static double2 times_conjugate(double2 a, double2 b)
{
    return (double2)(a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y); // <-
}

kernel void correlate(global const double2 *rows, constant double2 *chirp,
                      int taps, int pitch, global double *power)
{
    int lag = get_global_id(0), row = get_global_id(1);
    double2 sum = 0;
    for (int t = 0; t < taps; t++)
        sum += times_conjugate(rows[row * pitch + lag + t], chirp[t]); // <-
    power[row * get_global_size(0) + lag] = dot(sum, sum); // <-
}

kernel void peak(global const double *power, int n, global int *where)
{
    global const double *row = power + n * get_global_id(0);
    int best = 0;
    for (int i = 1; i < n; i++)
        if (row[i] > row[best])
            best = i;
    where[get_global_id(0)] = best;
}
""")
echoes = app.buffer(uniform((16, 48, 2), -1, 1, np.float64))
rows, power = app.empty(16 * 16 * 64), app.empty(8 * 16 * 48)
where = app.empty(4 * 16)
cl.enqueue_copy(app.queue, rows, echoes, src_origin=(0, 0), dst_origin=(0, 0),
                region=(16 * 48, 16), src_pitches=(16 * 48,),
                dst_pitches=(16 * 64,))
app.run("correlate", (48, 16), (16, 4), rows,
        app.buffer(uniform((8, 2), -1, 1, np.float64)), 8, 64, power)
app.run("peak", (16,), (8,), power, 48, where)
app.read(where)
