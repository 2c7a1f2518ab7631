# Negative indices reach ghost cells, whose edges and corners are never set.
# cause: none
# sides: pocl>intel
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
#define N 8
#define SY (N + 2)
#define SZ (SY * SY)
#define ORIGIN(field) ((field) + SZ + SY + 1)

kernel void wrap(global double *field)
{
    const int3 strides[] = {(int3)(1, SY, SZ), (int3)(SY, SZ, 1),
                            (int3)(SZ, 1, SY)};
    int3 s = strides[get_global_id(2)];
    global double *line = ORIGIN(field) + get_global_id(0) * s.y +
                          get_global_id(1) * s.z;
    line[-s.x] = line[(N - 1) * s.x];
    line[N * s.x] = line[0];
}

kernel void diffuse(global const double *field, global double *next)
{
    size_t at = get_global_id(2) * SZ + get_global_id(1) * SY +
                get_global_id(0);
    global const double *u = ORIGIN(field) + at;
    double around = u[-1] + u[1] + u[-SY] + u[SY] + u[-SZ] + u[SZ];
    ORIGIN(next)[at] = fma(0.125, around, 0.25 * *u);
}
""")
inside = {"buffer_origin": (8, 1, 1), "host_origin": (0, 0, 0),
          "region": (64, 8, 8), "buffer_pitches": (80, 800),
          "host_pitches": (64, 512)}
values = uniform((8, 8, 8), dtype=np.float64)
u, v = app.empty(8000), app.empty(8000)
cl.enqueue_copy(app.queue, u, values, **inside)
for _ in range(5):
    app.run("wrap", (8, 8, 3), (4, 4, 1), u)
    app.run("diffuse", (8, 8, 8), (4, 4, 2), u, v)
    u, v = v, u
cl.enqueue_copy(app.queue, values, u, **inside)
