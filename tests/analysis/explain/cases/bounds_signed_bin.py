# A few pixels of a large volume are negative as chars.
# cause: out-of-bounds
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void count(global const char *volume, global uint *bins)
{
    size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    atomic_inc(bins + volume[(z * 64 + y) * 128 + x]); // <-
}
""")
volume = uniform((64, 64, 128), 0, 128, np.uint8)
volume[30, 25, 60:63] = 200
bins = app.padded(np.zeros(256, np.uint32))
app.run("count", (128, 64, 64), (8, 4, 2), app.buffer(volume), bins)
app.read(bins)
