# The host passes one buffer as both the old and the new grid.
# cause: data-race
# sides: pocl
from host import App, uniform

app = App("""\
#define AT(x, y, z) (((z) * N + (y)) * N + (x))

kernel void heat(global const float *old, global float *next)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (!x || !y || !z || x == N - 1 || y == N - 1 || z == N - 1)
        return;
    float sum = old[AT(x - 1, y, z)] + old[AT(x + 1, y, z)]; // <-
    sum += old[AT(x, y - 1, z)] + old[AT(x, y + 1, z)]; // <-
    sum += old[AT(x, y, z - 1)] + old[AT(x, y, z + 1)]; // <-
    next[AT(x, y, z)] = sum * 0.125f; // <-
}
""", "-DN=16")
grid = app.buffer(uniform(16 ** 3))
for _ in range(3):
    app.run("heat", (16, 16, 16), (4, 4, 4), grid, grid)
app.read(grid)
