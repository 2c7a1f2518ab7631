// Boost.Compute: struct elements, a view of host memory, and a launch behind a user event.
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/mapped_view.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>
#include <boost/compute/types/struct.hpp>
#include <cstdio>
#include <numeric>

namespace compute = boost::compute;

struct Particle {
	float mass, speed;
	int charge;
};
BOOST_COMPUTE_ADAPT_STRUCT(Particle, Particle, (mass, speed, charge))

int main()
{
	compute::context context = compute::system::default_context();
	compute::command_queue queue(context, context.get_device());
	compute::command_queue second(context, context.get_device());
	std::vector<Particle> host;

	for (int i = 0; i < 512; i++)
		host.push_back({1 + i / 7.0f, 3.0f / (i + 2), i % 3});

	std::vector<float> energies(host.size());
	compute::vector<Particle> particles(host.begin(), host.end(), queue);
	compute::mapped_view<float> view(energies.data(), energies.size(), context);
	BOOST_COMPUTE_FUNCTION(float, energy, (Particle p),
			       { return p.mass * p.speed * p.speed / 2 + p.charge; });

	compute::transform(particles.begin(), particles.end(), view.begin(), energy, queue);
	queue.finish();

	compute::kernel damp = compute::kernel::create_with_source(
		"kernel void damp(global float *e) { e[get_global_id(0)] *= 0.9f; }", "damp",
		context);
	compute::user_event gate(context);

	damp.set_arg(0, view.get_buffer());
	compute::event damped = second.enqueue_1d_range_kernel(damp, 0, host.size(), 0, gate);
	gate.set_status(CL_COMPLETE);
	damped.wait();
	view.map(queue);
	std::printf("%a\n", std::accumulate(energies.begin(), energies.end(), 0.0));
	view.unmap(queue);
	queue.finish();
}
