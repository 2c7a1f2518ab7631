# A debugging macro changes the number of iterations.
# cause: build-flag
# sides: pocl
# options: --add-flags '-g -cl-opt-disable -DDEBUG'
# flags: -DDEBUG
# verified: yes
from host import App, uniform

app = App("""\
#ifdef DEBUG // <-
#define ROUNDS 2
#else
#define ROUNDS 6
#endif

kernel void root(global float *x)
{
    float a = x[get_global_id(0)], r = a;
    for (int i = 0; i < ROUNDS; i++)
        r = 0.5f * (r + a / r);
    x[get_global_id(0)] = r;
}
""")
x = app.buffer(uniform(256, 1, 50))
app.run("root", (256,), (64,), x)
app.read(x)
