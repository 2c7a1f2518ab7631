# Coordinates outside the image are the sampler's to clamp.
# cause: none
# sides: pocl>intel
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP |
    CLK_FILTER_NEAREST;

kernel void dilate(read_only image2d_t in, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 most = 0;
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++)
            most = fmax(most, read_imagef(in, border, at + (int2)(x, y)));
    if (all(at < get_image_dim(out)))
        write_imagef(out, at, most);
}
""")
images = (app.image(30, 20, uniform((20, 30, 4))), app.image(30, 20),
          app.image(30, 20))
app.run("dilate", (32, 24), (8, 8), *images[:2])
app.run("dilate", (32, 24), (8, 8), *images[1:])
cl.enqueue_copy(app.queue, np.empty((20, 30, 4), np.float32), images[2],
                origin=(0, 0), region=(30, 20))
