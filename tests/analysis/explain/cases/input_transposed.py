# One host uploads the matrix by columns.
# cause: host-input
# against: rows
# sides: oclgrind
# verified: yes
import sys

from host import App, uniform

app = App("""\
kernel void row_sums(global const float *matrix, global float *sums)
{
    float sum = 0;
    for (int i = 0; i < 16; i++)
        sum += matrix[16 * get_global_id(0) + i]; // <-
    sums[get_global_id(0)] = sum;
}
""")
matrix, sums = uniform((16, 16)), app.empty(4 * 16)
app.run("row_sums", (16,), None,
        app.buffer(matrix if "rows" in sys.argv else matrix.T.copy()), sums)
app.read(sums)
