# Slabs are launched with an offset, which one look-up adds a second time.
# cause: out-of-bounds
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
static size_t voxel(void)
{
    return (get_global_id(2) * get_global_size(1) + get_global_id(1)) *
           get_global_size(0) + get_global_id(0);
}

kernel void subtract_dark(global short *volume, global const short *dark)
{
    size_t pixel = get_global_id(1) * get_global_size(0) + get_global_id(0);
    volume[voxel()] = sub_sat(volume[voxel()], dark[pixel]);
}

kernel void calibrate(global const short *volume, global const float2 *slices,
                      global float *out)
{
    float2 line = slices[get_global_offset(2) + get_global_id(2)]; // <-
    out[voxel()] = fma((float)volume[voxel()], line.x, line.y);
}
""")
volume = app.buffer(uniform((24, 16, 16), 0, 4000, np.int16))
dark = app.buffer(uniform((16, 16), 0, 50, np.int16))
slices, out = app.padded(uniform((24, 2))), app.empty(4 * 24 * 256)
for z in range(0, 24, 4):
    slab = {"global_offset": (0, 0, z)}
    app.run("subtract_dark", (16, 16, 4), (8, 4, 2), volume, dark, **slab)
    app.run("calibrate", (16, 16, 4), (8, 4, 2), volume, slices, out, **slab)
app.read(out)
