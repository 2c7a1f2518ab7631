# A rare kind of cell has no case, in the middle of a large grid.
# cause: uninitialized-memory
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
static float conductivity(uchar kind, float t)
{
    float k; // <-
    switch (kind) {
    case 0:
        k = 0.02f * t;
        break;
    case 1:
        k = 400 - t;
        break;
    case 2:
        k = 1 + t;
        break;
    }
    return k; // <-
}

kernel void flux(global const uchar *kinds, global float *t)
{
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    t[i] *= conductivity(kinds[i], t[i]); // <-
}
""")
kinds = uniform((1024, 1024), 0, 3, np.uint8)
kinds[500:504, 470:474] = 3
t = app.buffer(uniform(1 << 20))
app.run("flux", (1024, 1024), (16, 4), app.buffer(kinds), t)
app.read(t)
