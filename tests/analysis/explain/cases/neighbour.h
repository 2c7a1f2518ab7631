float right_of(global const float *in, int i)
{
	return in[i + 1];
}
