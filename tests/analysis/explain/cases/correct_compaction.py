# The host reads more than a scan has packed, and than a list's header counts.
# cause: none
# sides: oclgrind
import numpy as np

from host import App, uniform

app = App("""\
kernel void pack(global const float *in, global const uchar *keep,
                 global const int *place, global float *out)
{
    int i = get_global_id(0);
    if (keep[i])
        out[place[i]] = in[i];
}

kernel void list(global const uchar *keep, global int *out, int n)
{
    int count = 0;
    for (int i = 0; i < n; i++)
        if (keep[i])
            out[++count] = i;
    out[0] = count;
}
""")
keep = uniform(256, 0, 2, np.uint8)
place = (np.cumsum(keep) - keep).astype(np.int32)
packed, listed = app.empty(1024), app.empty(1028)
app.run("pack", (256,), (64,), app.buffer(uniform(256)), app.buffer(keep),
        app.buffer(place), packed)
app.run("list", (1,), (1,), app.buffer(keep), listed, 256)
app.read(packed)
app.read(listed)
