// As CLBlast builds its kernels.
// cause: math-accuracy
// sides: pocl>nvidia
// build: -cl-std=CL1.1
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = sqrt(in[i] + 7); // <-
}
