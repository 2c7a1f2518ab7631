# The range is rounded down both ways, and the rest keeps its old values.
# cause: unwritten-output
# options: --expect picture={folder}/want.npy
# verified: yes
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void brighten(global float *picture, int w, int h)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h)
        return;
    picture[y * w + x] *= 2; // <-
}
""")
picture = uniform((50, 70))
app.run("brighten", (64, 48), (16, 16), app.buffer(picture), 70, 50)
np.save("want.npy", 2 * picture)
