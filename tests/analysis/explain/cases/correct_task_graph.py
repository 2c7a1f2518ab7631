# An out-of-order queue is ordered by a user event, a marker and a barrier.
# cause: none
# sides: pocl>intel
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
kernel void channel(global const uchar *rgb, global uchar *plane, int which)
{
    plane[get_global_id(0)] = rgb[3 * get_global_id(0) + which];
}

kernel void grey(global const uchar *planes, global uchar *out)
{
    size_t i = get_global_id(0), n = get_global_size(0);
    out[i] = (planes[i] + 2 * planes[n + i] + planes[2 * n + i]) >> 2;
}

kernel void tally(global const uchar *pixels, global uint *bins)
{
    atomic_inc(bins + pixels[get_global_id(0)]);
}
""")
n = 4096
graph = app.new_queue(out_of_order=True)
rgb = app.buffer(uniform(3 * n, 0, 256, np.uint8))
planes, out, bins = app.empty(3 * n), app.empty(n), app.empty(1024)
go = cl.UserEvent(app.context)
views = [planes.get_sub_region(n * c, n) for c in range(3)]
split = [app.run("channel", (n,), (64,), rgb, views[c], c, queue=graph,
                 wait_for=[go]) for c in range(3)]
cl.enqueue_fill_buffer(graph, bins, np.uint32(0), 0, 1024)
joined = cl.enqueue_marker(graph, wait_for=split)
app.run("grey", (n,), (64,), planes, out, queue=graph, wait_for=[joined])
cl.enqueue_barrier(graph)
app.run("tally", (n,), (64,), out, bins, queue=graph)
done = cl.enqueue_marker(graph)
go.set_status(cl.command_execution_status.COMPLETE)
graph.flush()
assert app.read(bins, wait_for=[done]).view(np.uint32).sum() == n
