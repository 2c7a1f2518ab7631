# exp is computed by other work-items than the one that sums it.
# cause: math-accuracy
# sides: pocl>intel
from host import App, uniform

app = App("""\
kernel void softmax(global const float *logits, global float *out)
{
    local float terms[64], total;
    int l = get_local_id(0);
    float shifted = logits[get_global_id(0)] - 4;
    terms[l] = exp(shifted); // <-
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) {
        total = 0;
        for (int i = 0; i < 64; i++)
            total += terms[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = terms[l] / total;
}
""")
out = app.empty(4096)
app.run("softmax", (1024,), (64,), app.buffer(uniform(1024, -4, 4)), out)
app.read(out)
