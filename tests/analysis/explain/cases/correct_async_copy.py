# Local memory is filled by an asynchronous copy, and the input by a map.
# cause: none
# sides: pocl>oclgrind
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
kernel void pack(global const uchar *in, global uchar *rgb, global half *grey)
{
    local uchar tile[66];
    int l = get_local_id(0), g = get_global_id(0);
    event_t copied = async_work_group_copy(tile, in + g - l, 66, 0);
    wait_group_events(1, &copied);
    vstore3((uchar3)(tile[l], tile[l + 1], tile[l + 2]), g, rgb);
    vstore_half(tile[l] * 0.25f, g, grey);
}
""")
data, rgb, grey = app.empty(258), app.empty(3 * 256), app.empty(2 * 256)
view, _ = cl.enqueue_map_buffer(app.queue, data, cl.map_flags.WRITE, 0, 258,
                                np.uint8)
view[:] = uniform(258, 0, 4, np.uint8)
view.base.release(app.queue)
app.run("pack", (256,), (64,), data, rgb, grey)
app.read(rgb)
app.read(grey)
