# Two sections of a lattice filter, with a gain that the group shares between.
# cause: miscompile
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
typedef struct {
    double forward, backward;
} Wave;

static Wave section(Wave w, double k)
{
    Wave next;
    next.forward = fma(k, w.backward, w.forward); // <-
    next.backward = fma(-k, w.backward, w.forward); // <-
    return next;
}

kernel void lattice(global Wave *waves, global const double *reflection,
                    global double *monitor)
{
    local double tap[32];
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    int l = get_local_id(0);
    double k = reflection[i];
    Wave w = section(waves[i], k); // <-
    tap[l] = w.forward;
    barrier(CLK_LOCAL_MEM_FENCE);
    monitor[i] = tap[31 - l];
    waves[i] = section(w, k); // <-
}
""")
waves = app.buffer(uniform((4, 64, 2), -1, 1, np.float64))
monitor = app.empty(8 * 256)
app.run("lattice", (64, 4), (32, 1), waves,
        app.buffer(uniform(256, 0.2, 0.9, np.float64)), monitor)
app.read(waves)
app.read(monitor)
