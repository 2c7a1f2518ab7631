# Two unordered launches write different halves of one buffer.
# cause: none
# sides: pocl
from host import App, uniform

app = App("""\
kernel void scale(global const float *in, global float *out)
{
    out[get_global_id(0)] = 3 * in[get_global_id(0)];
}
""")
queue = app.new_queue(out_of_order=True)
data, out = app.buffer(uniform(1024)), app.empty(4096)
done = [app.run("scale", (512,), (64,), data, out, queue=queue,
                global_offset=(first,)) for first in (0, 512)]
app.read(out, queue=queue, wait_for=done)
