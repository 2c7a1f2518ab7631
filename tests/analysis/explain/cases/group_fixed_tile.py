# The local array fits the size that one runtime picks, and not another's.
# cause: work-group-size
# sides: oclgrind>pocl
from host import App, uniform

app = App("""\
kernel void centre(global const float *in, global float *out)
{
    local float tile[1024];
    tile[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int i = 0; i < get_local_size(0); i++)
        sum += tile[i];
    out[get_global_id(0)] = in[get_global_id(0)] - sum / get_local_size(0);
}
""")
out = app.empty(4 * 512)
app.run("centre", (512,), None, app.buffer(uniform(512)), out)
app.read(out)
