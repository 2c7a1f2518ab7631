# Adding zero turns -0 into +0 before its sign is taken, unless that is elided.
# cause: build-flag
# sides: pocl
# options: --add-flags '-DPROFILE=0 -cl-no-signed-zeros -cl-denorms-are-zero'
# flags: -cl-no-signed-zeros
import numpy as np

from host import App, uniform

app = App("""\
static float2 conjugate(float2 z)
{
    return (float2)(z.x, -z.y);
}

static float2 root(float2 z)
{
    float size = sqrt(fma(z.x, z.x, z.y * z.y));
    float im = z.y + 0.0f; // <-
    float2 r = sqrt(0.5f * fabs((float2)(size + z.x, size - z.x)));
    return (float2)(r.x, copysign(r.y, im)); // <-
}

kernel void refractive_index(global const float2 *permittivity,
                             global float2 *index)
{
    index[get_global_id(0)] = root(conjugate(permittivity[get_global_id(0)]));
}
""")
permittivity = uniform((1024, 2), -4, 4)
permittivity[400:420] = np.float32([-2.5, 0])
index = app.empty(8 * 1024)
app.run("refractive_index", (1024,), (64,), app.buffer(permittivity), index)
app.read(index)
