# Bright pixels are written to an image of halves.
# cause: non-finite
# sides: pocl
# says: too large for a half
# verified: yes
import numpy as np
import pyopencl as cl

from host import App

app = App("""\
kernel void expose(write_only image2d_t out, float gain)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, gain * (float4)(at.x, at.y, 0, 1)); // <-
}
""")
image = cl.Image(app.context, cl.mem_flags.READ_WRITE,
                 cl.ImageFormat(cl.channel_order.RGBA,
                                cl.channel_type.HALF_FLOAT), (16, 16))
app.run("expose", (16, 16), (8, 8), image, 5000.0)
cl.enqueue_copy(app.queue, np.empty((16, 16, 4), np.float16), image,
                origin=(0, 0), region=(16, 16))
