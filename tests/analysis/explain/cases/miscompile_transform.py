# Stages of a transform on complex doubles, with an exchange between them.
# cause: miscompile
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
#define BUTTERFLY(a, b, c) \\
    { double t = a; a = fma(c, b, t); b = fma(-c, b, t); }

kernel void load(global const int *digits, global double *words)
{
    words[get_global_id(0)] = digits[get_global_id(0)];
}

kernel void stages(global double *words, global const double *twiddles)
{
    local double exchange[64];
    int g = get_global_id(0), l = get_local_id(0);
    double re = words[2 * g], im = words[2 * g + 1], c = twiddles[l];
    BUTTERFLY(re, im, c); // <-
    exchange[l] = re;
    barrier(CLK_LOCAL_MEM_FENCE);
    re = exchange[l ^ 1];
    BUTTERFLY(re, im, c); // <-
    words[2 * g] = re;
    words[2 * g + 1] = im; // <-
}
""")
words = app.empty(8 * 512)
app.run("load", (512,), (64,), app.buffer(uniform(512, -99, 99, np.int32)),
        words)
app.run("stages", (256,), (64,), words,
        app.buffer(uniform(64, 0.5, 1, np.float64)))
app.read(words)
