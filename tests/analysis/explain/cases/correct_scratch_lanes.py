# Padding to a whole vector is computed on, and left out of the result.
# cause: none
# sides: pocl>oclgrind
import pyopencl as cl

from host import App, uniform

app = App("""\
kernel void scale(global const float4 *in, global float4 *out)
{
    out[get_global_id(0)] = in[get_global_id(0)] * 3;
}

kernel void positions(global const float *in, global float *out)
{
    float4 p;
    p.xyz = vload3(get_global_id(0), in);
    p = p * 2;
    vstore3(p.xyz, get_global_id(0), out);
}
""")
data, scaled, out = app.empty(1024), app.empty(1024), app.empty(4 * 240)
cl.enqueue_copy(app.queue, data, uniform(250))
app.run("scale", (64,), (16,), data, scaled)
app.run("positions", (80,), (16,), scaled, out)
app.read(scaled, 4 * 250)
app.read(out)
