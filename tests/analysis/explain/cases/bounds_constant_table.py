# Interpolation at the top of the range reads past a table of the program.
# cause: out-of-bounds
# sides: pocl>oclgrind
from host import App, uniform

app = App("""\
constant float curve[5] = {0, 0.4f, 0.7f, 0.9f, 1};

static float lookup(float x)
{
    int i = (int)(x * 5);
    float t = x * 5 - i;
    return curve[i] * (1 - t) + curve[i + 1] * t; // <-
}

kernel void tone(global float4 *pixels)
{
    float4 p = pixels[get_global_id(0)];
    pixels[get_global_id(0)] = (float4)(lookup(p.x), lookup(p.y), p.zw);
}
""")
pixels = app.buffer(uniform(1024))
app.run("tone", (256,), (64,), pixels)
app.read(pixels)
