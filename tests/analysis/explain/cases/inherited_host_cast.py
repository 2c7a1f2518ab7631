# The file is computed from doubles, which the host casts to float.
# cause: math-accuracy
# options: --expect out={folder}/want.npy
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void elapsed(global float *out, global const float *times, float start)
{
    int i = get_global_id(0);
    out[i] = times[i] - start;
}
""")
times, start = uniform(64, 5000, 5001, np.float64), 4999.9
app.run("elapsed", (64,), None, app.empty(256), app.buffer(np.float32(times)),
        np.float32(start))
np.save("want.npy", np.float32(times - start))
