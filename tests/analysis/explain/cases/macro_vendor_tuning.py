# A vendor's extension selects how many partial sums are kept.
# cause: device-macro
# sides: pocl>intel
from host import App, uniform

app = App("""\
#if defined(cl_nv_pragma_unroll)
#define LANES 8
#elif defined(cl_intel_subgroups) && !defined(PORTABLE) // <-
#define LANES 4
#else
#define LANES 1
#endif

kernel void rows(global const float *matrix, global float *out, int n)
{
    float sums[LANES] = {0}, total = 0;
    for (int j = 0; j < n; j++)
        sums[j % LANES] += matrix[get_global_id(0) * n + j];
    for (int j = 0; j < LANES; j++)
        total += sums[j];
    out[get_global_id(0)] = total;
}
""")
out = app.empty(4 * 64)
app.run("rows", (64,), (16,), app.buffer(uniform(64 * 100)), out, 100)
app.read(out)
