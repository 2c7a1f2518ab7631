# Of two directed roundings, the file has only the first.
# cause: unexplained
# options: --expect out={folder}/want.npy --kernel narrow
# sides: pocl
# verified: yes
import numpy as np

from host import App, uniform

app = App("""\
kernel void narrow(global half *out, global const float *in)
{
    int i = get_global_id(0);
    float fraction = in[i] - convert_int_rtn(in[i]);
    vstore_half_rtz(fraction, i, out); // <-
}
""")
values = uniform(64, 1, 9)
app.run("narrow", (64,), None, app.empty(128), app.buffer(values))
np.save("want.npy", np.float16(values - np.floor(values)))
