# The tile has no room for the right-hand halo.
# cause: out-of-bounds
# verified: yes
# sides: pocl>intel
from host import App, uniform

app = App("""\
#define RADIUS 2
#define WIDTH 32

kernel void convolve(global const float *in, constant float *taps,
                     global float *out)
{
    local float tile[WIDTH + RADIUS];
    int l = get_local_id(0), g = get_global_id(0);
    tile[l] = in[g];
    if (l < 2 * RADIUS)
        tile[WIDTH + l] = in[g + WIDTH]; // <-
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++)
        sum = fma(tile[l + k], taps[k], sum); // <-
    out[g] = sum;
}
""")
out = app.empty(4 * 512)
app.run("convolve", (512,), (32,), app.buffer(uniform(516)),
        app.buffer(uniform(5)), out)
app.read(out)
