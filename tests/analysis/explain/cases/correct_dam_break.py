# Half of each buffer is zero, and the rest could be read as narrower numbers.
# cause: none
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void advance(global const float *depth, global const double *heat,
                 global const uint *seeds, global float *out)
{
    int i = get_global_id(0);
    out[i] = depth[i] + heat[i] + seeds[i] % 8;
}
""")
depth = np.zeros(128, np.float32)
depth[:64] = 0.1 * np.arange(1, 65)
heat = np.zeros(128)
heat[:64] = 1.05
seeds = np.zeros(128, np.uint32)
seeds[:32] = uniform(32, 2**25, 2**32, np.uint32)
out = app.empty(4 * 128)
app.run("advance", (128,), (64,), app.buffer(depth), app.buffer(heat),
        app.buffer(seeds), out)
app.read(out)
