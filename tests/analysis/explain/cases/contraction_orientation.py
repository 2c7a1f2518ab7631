# A determinant of equal products is zero only if mad is not fused.
# cause: contraction
# sides: pocl>intel
from host import App, uniform

app = App("""\
typedef struct {
    float2 from, to;
} Edge;

static int side(Edge e, float2 p)
{
    float2 u = e.to - e.from, v = p - e.from;
    float area = mad(u.x, v.y, -(u.y * v.x)); // <-
    return (area > 0) - (area < 0);
}

kernel void classify(global const float2 *corners, int n, global char *sides)
{
    int e = get_global_id(0), p = get_global_id(1);
    Edge edge = {corners[e], corners[(e + 1) % n]};
    sides[p * n + e] = side(edge, corners[p]);
}
""")
sides = app.empty(32 * 32)
app.run("classify", (32, 32), (8, 4),
        app.buffer(uniform((32, 2), -50, 50)), 32, sides)
app.read(sides)
