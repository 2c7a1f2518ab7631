# A product of probabilities underflows, and only one side flushes it.
# cause: denormals
# sides: pocl>oclgrind
from host import App, uniform

app = App("""\
kernel void classify(global const float *p, global int *winner, int n)
{
    global const float *mine = p + 2 * n * get_global_id(0);
    float a = 1, b = 1;
    for (int i = 0; i < n; i++) {
        a *= mine[2 * i]; // <-
        b *= mine[2 * i + 1]; // <-
    }
    winner[get_global_id(0)] = b > a;
}
""", "-cl-denorms-are-zero")
winner = app.empty(4 * 128)
app.run("classify", (128,), (32,), app.buffer(uniform(128 * 40, 0.005, 0.015)),
        winner, 20)
app.read(winner)
