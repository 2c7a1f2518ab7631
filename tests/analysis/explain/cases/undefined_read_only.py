# A kernel casts const away, and writes to a CL_MEM_READ_ONLY buffer.
# cause: undefined-operation
# sides: pocl
# says: CL_MEM_READ_ONLY
import pyopencl as cl

from host import App, uniform

app = App("""\
kernel void rectify(global float *out, global const float *in)
{
    global float *scratch = (global float *)in + get_global_id(0);
    *scratch = fabs(*scratch); // <-
    out[get_global_id(0)] = *scratch;
}
""")
flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
values = cl.Buffer(app.context, flags, hostbuf=uniform(64, -1, 1))
out = app.empty(4 * 64)
app.run("rectify", (64,), (64,), out, values)
app.read(out)
