# A shader's hash magnifies the last bit of a sine to the whole range.
# cause: math-accuracy
# sides: pocl>intel
from host import App

app = App("""\
static float hash(float seed)
{
    float whole, wave = sin(seed); // <-
    return fract(wave * 43758.5453f, &whole);
}

kernel void speckle(global uchar *out)
{
    int i = get_global_id(1) * 64 + get_global_id(0);
    out[i] = 255 * hash(100 * hash(i));
}
""")
out = app.empty(64 * 64)
app.run("speckle", (64, 64), (8, 8), out)
app.read(out)
