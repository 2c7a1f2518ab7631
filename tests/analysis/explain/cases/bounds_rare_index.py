# Three samples of many, none at either end, index past a private table.
# cause: out-of-bounds
# verified: yes
# sides: pocl
from host import App, uniform

app = App("""\
kernel void grade(global const float *level, global float *out, float gain)
{
    float curve[8];
    for (int i = 0; i < 8; i++)
        curve[i] = gain * i * i + 1;
    size_t id = get_global_id(0);
    int band = (int)(level[id] * 8);
    out[id] = curve[band]; // <-
}
""")
level = uniform(1 << 17, 0, 0.99)
level[[40123, 77001, 99500]] = 1
out = app.empty(level.nbytes)
app.run("grade", level.shape, (64,), app.buffer(level), out, 0.25)
app.read(out)
