# The program accumulates in half the precision where a feature macro is unset.
# cause: device-macro
# sides: pocl>oclgrind
from host import App, uniform

app = App("""\
#if __OPENCL_VERSION__ >= 200 // <-
typedef double wide;
#else
typedef float wide;
#endif

kernel void mean(global const float *in, global float *out, int n)
{
    wide sum = 0;
    for (int j = 0; j < n; j++)
        sum += in[get_global_id(0) * n + j];
    out[get_global_id(0)] = sum;
}
""")
out = app.empty(4 * 32)
app.run("mean", (32,), (8,), app.buffer(uniform(32 * 200)), out, 200)
app.read(out)
