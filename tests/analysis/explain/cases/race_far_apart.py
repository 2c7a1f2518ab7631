# Two work-items, far from each other and from the ends, store in one pixel.
# cause: data-race
# sides: pocl
import numpy as np

from host import App

app = App("""\
kernel void scatter(global const int *to, global int *out, int width)
{
    int i = get_global_id(1) * width + get_global_id(0);
    out[to[i]] = i; // <-
}
""")
to = np.arange(1 << 20, dtype=np.int32)
to[400 * 1024 + 600] = 650 * 1024 + 380
out = app.buffer(np.zeros_like(to))
app.run("scatter", (1024, 1024), (16, 4), app.buffer(to), out, 1024)
app.read(out)
