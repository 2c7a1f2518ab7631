# The length is no multiple of the vectors' width.
# cause: out-of-bounds
# sides: pocl>intel
from host import App, uniform

app = App("""\
#define LOAD(p, i) vload4(i, p)

kernel void energy(global const float *x, global float *partial, int n)
{
    float4 sum = 0;
    for (int i = get_global_id(0); 4 * i < n; i += get_global_size(0)) {
        float4 v = LOAD(x, i); // <-
        sum = fma(v, v, sum);
    }
    partial[get_global_id(0)] = sum.x + sum.y + sum.z + sum.w;
}
""")
partial = app.empty(4 * 64)
app.run("energy", (64,), (16,), app.padded(uniform(1022)), partial, 1022)
app.read(partial)
