# Charges are added to a grid with compare-and-swap on doubles.
# cause: execution-order
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

static void add(volatile global double *to, double value)
{
    ulong seen = 0, old;
    do {
        old = seen;
        seen = atom_cmpxchg((volatile global ulong *)to, old, // <-
                            as_ulong(as_double(old) + value)); // <-
    } while (seen != old);
}

kernel void deposit(global const double2 *particles, global double *grid)
{
    double2 p = particles[get_global_id(0)];
    add(grid + (int)(p.x * 16), p.y); // <-
}
""")
grid = app.buffer(np.zeros(16))
app.run("deposit", (16384,), (64,),
        app.buffer(uniform((16384, 2), dtype=np.float64)), grid)
app.read(grid)
