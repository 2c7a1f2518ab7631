// The source asks for the version of OpenCL.
// cause: device-macro
// sides: pocl>oclgrind oclgrind>intel
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
#ifdef cl_khr_byte_addressable_store
	float x = in[i];
#endif
#if __OPENCL_VERSION__ >= 200 // <-
	out[i] = x + 1;
#else
	out[i] = x + 2;
#endif
}
