# A chaotic map with fast maths, on a large range of an odd size.
# cause: none
# sides: pocl
from host import App, uniform

app = App("""\
kernel void logistic(global float *x, float r)
{
    float v = x[get_global_id(0)];
    for (int i = 0; i < 60; i++)
        v = r * v - r * v * v + 1e-3f * native_sin(v) / (v + 3);
    x[get_global_id(0)] = v;
}
""", "-cl-fast-relaxed-math")
x = app.buffer(uniform(77 * 3001, 0.1, 0.9))
app.run("logistic", (77 * 3001,), (77,), x, 3.9)
app.read(x)
