# A private stack and a union are only ever partly set.
# cause: none
# sides: pocl>intel
from host import App, uniform

app = App("""\
typedef union {
    float value;
    uchar bytes[8];
} Cell;

kernel void search(global const float *tree, global const float *limits,
                   global int *found)
{
    int stack[16], top = 0, sum = 0;
    stack[top++] = 1;
    while (top) {
        int node = stack[--top];
        Cell cell;
        cell.value = tree[node];
        if (cell.value > limits[get_global_id(0)])
            continue;
        sum += cell.bytes[1];
        if (node < 32) {
            stack[top++] = 2 * node;
            stack[top++] = 2 * node + 1;
        }
    }
    found[get_global_id(0)] = sum;
}
""")
found = app.empty(4 * 128)
app.run("search", (128,), (32,), app.buffer(uniform(64)),
        app.buffer(uniform(128, 0.3, 1)), found)
app.read(found)
