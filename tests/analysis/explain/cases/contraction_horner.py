# mad, inside a macro inside a loop, is fused on one side only.
# cause: contraction
# sides: pocl>intel
# verified: yes
from host import App, uniform

app = App("""\
#define STEP(sum, x, c) mad(sum, x, (float4)(c))
constant float terms[] = {0.0083f, 0.0417f, 0.1667f, 0.5f, 1.0f, 1.0f};

static float4 series(float4 x)
{
    float4 sum = 0;
    for (int i = 0; i < 6; i++)
        sum = STEP(sum, x, terms[i]); // <-
    return sum;
}

kernel void tone(global const float4 *in, global float4 *out)
{
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    out[i] = series(in[i] - 0.5f);
}
""")
out = app.empty(16 * 1024)
app.run("tone", (32, 32), (8, 8), app.buffer(uniform(4096)), out)
app.read(out)
