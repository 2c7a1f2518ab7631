// The source asks for a vendor's extension.
// cause: device-macro
// sides: pocl>intel intel>pocl
// verified: yes
#ifdef cl_intel_subgroups // <-
#define STRIDE 2
#else
#define STRIDE 3
#endif
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = in[i * STRIDE % 256];
}
