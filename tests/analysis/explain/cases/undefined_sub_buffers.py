# The source and the target are two sub-buffers over the same bytes.
# cause: undefined-operation
# says: overlapping sub-buffers
# sides: pocl
from host import App, uniform

app = App("""\
kernel void dim(global const float *in, global float *out)
{
    out[get_global_id(0)] = in[get_global_id(0)] / 2;
}
""")
whole = app.buffer(uniform(512))
source, target = (whole.get_sub_region(0, 1024) for _ in range(2))
app.run("dim", (256,), None, source, target)
app.read(whole)
