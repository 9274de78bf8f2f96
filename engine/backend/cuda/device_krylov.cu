#include "engine/backend/cuda/device_krylov.hpp"
#include "engine/backend/cuda/device_product.hpp"
#include "engine/backend/cuda/graph.hpp"
#include "engine/backend/cuda/library_krylov.hpp"
#include "engine/backend/cuda/own_products.hpp"
#include "engine/backend/cuda/pacing.hpp"
#include "engine/backend/cuda/pass_kernel.cuh"
#include "engine/solve/krylov/drive.hpp"

namespace sparsescope::gpu {
namespace {

/// Runs each pass as one kernel, and replays steps from a graph. Only `read_state` waits for the GPU.
template <class Host>
class DeviceExecutor {
public:
    using Scalar = Native<Host>;
    using T = Scalar;
    using State = krylov::State<T>;

    DeviceExecutor(Context& context, const DeviceSystem<Host>& system, const Iteration& iteration)
        : context_(context),
          system_(system),
          size_(static_cast<Index>(system.b.size())),
          pacing_(iteration.target, iteration.limit, krylov::seconds_between_reports),
          state_(allocate<State>(1)),
          grid_sums_{allocate<double>(Count{most_sums} * resident_blocks(most_blocks_per_processor())),
                     allocate<unsigned>(1)} {}

    [[nodiscard]] Index size() const { return size_; }
    [[nodiscard]] Index columns() const { return static_cast<Index>(system_.x.size()); }

    template <class U>
    U* allocate(Count count) {
        after_own_kernel_ = false;
        return reinterpret_cast<U*>(
            workspace_.emplace_back(context_.zeros<char>(count * Count{sizeof(U)})).data());
    }

    const double* place(const Buffer<double>& values) {
        auto* const copy = allocate<double>(std::ssize(values));
        context_.copy_to_device(copy, values.data(), bytes_of(values));
        return copy;
    }

    template <class Pass>
    void run(const Pass& pass, std::optional<Index> length = {}) {
        const Index size = length.value_or(size_);
        static const KernelFacts kernel = examine(run_pass<T, Pass>);
        cudaLaunchAttribute overlap{};
        overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
        overlap.val.programmaticStreamSerializationAllowed = 1;

        cudaLaunchConfig_t launch{};
        launch.gridDim =
            std::min(divide_up(size, pass_threads), resident_blocks(kernel.blocks_per_processor));
        launch.blockDim = pass_threads;
        launch.stream = context_.stream();
        launch.attrs = &overlap;
        launch.numAttrs = kernel.waits_for_predecessor && after_own_kernel_ ? 1 : 0;
        check(cudaLaunchKernelEx(&launch, run_pass<T, Pass>, pass, state_, size, grid_sums_), "iterating");
        after_own_kernel_ = true;
    }

    void multiply(const T* x, T* y) { enqueue_foreign(system_.multiply, x, y); }
    void multiply_adjoint(const T* x, T* y) { enqueue_foreign(system_.multiply_adjoint, x, y); }

    template <class Pass>
    void multiply(const T* x, T* y, const Pass& pass) {
        if (const auto* dia = std::get_if<DiaView<Host>>(&system_.form.view)) {
            run(WithProduct<T, DiaView<T>, Pass>{pass, native(*dia), x, y});
        } else if (const auto* slices = std::get_if<PackedView<Host>>(&system_.form.view)) {
            if (slices->piece_count > 0) {
                OwnProducts<Host>::sum_pieces(context_, *slices, reinterpret_cast<const Host*>(x));
                after_own_kernel_ = false;
            }
            run(WithProduct<T, PackedView<T>, Pass>{pass, native(*slices), x, y});
        } else {
            multiply(x, y);
            run(krylov::AfterProduct<T, Pass>{pass, y});
        }
    }

    [[nodiscard]] Preconditioning<T> preconditioning() const {
        return native(system_.preconditioner.preconditioning());
    }

    void apply_factors(const T* in, T* out) {
        enqueue_foreign(std::bind_front(&DeviceFactor<Host>::apply, &system_.preconditioner), in, out);
    }

    /// After any work on the stream that is not a pass, which the next pass must not overlap.
    void follow_foreign_work() { after_own_kernel_ = false; }

    Vector fetch(const T* /*x*/) { return Vector(context_.download(system_.x)); }

    void write_state(const State& state) {
        context_.copy_to_device(state_, &state, sizeof state);
        after_own_kernel_ = false;
    }

    template <class Solver>
    void advance(Solver& solver, int most) {
        const int period = solver.period();
        const int wanted = pacing_.has_observed() ? std::min(most, pacing_.next_batch()) : 1;
        // Recording costs as much as launching directly, so it waits until there is enough to replay.
        const int graph_steps = divide_up(steps_worth_a_graph, period) * period;
        if (!graph_ && wanted >= 2 * graph_steps && next_step_ == 0) {
            after_own_kernel_ = false;
            graph_.emplace(context_.stream(), [&] { enqueue_steps(solver, graph_steps); });
        }
        batch_watch_ = {};
        if (graph_ && wanted >= graph_steps && next_step_ == 0) {
            for (int replay = 0; replay < wanted / graph_steps; ++replay) {
                graph_->launch();
            }
        } else {
            // Stopping at the end of a period lets the next batch use the graph.
            enqueue_steps(solver, wanted > period ? wanted - (next_step_ + wanted) % period : wanted);
        }
    }

    State read_state(std::vector<double>& norms) {
        State state;
        context_.copy_to_host(&state, state_, sizeof state);
        norms.resize(state.iteration - reported_);
        context_.copy_to_host(norms.data(), state.history + reported_, bytes_of(norms));
        pacing_.observe(norms, batch_watch_.seconds());
        reported_ = state.iteration;
        after_own_kernel_ = false;
        return state;
    }

private:
    static constexpr int steps_worth_a_graph = 8;

    struct KernelFacts {
        int blocks_per_processor = 0;
        bool waits_for_predecessor = false; ///< It was compiled for Hopper or later, and so may start early.
    };

    template <class Kernel>
    static KernelFacts examine(Kernel kernel) {
        KernelFacts facts;
        check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&facts.blocks_per_processor, kernel, pass_threads,
                                                            0),
              "loading a kernel");
        cudaFuncAttributes attributes{};
        check(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
        facts.waits_for_predecessor = attributes.ptxVersion >= 90;
        return facts;
    }

    [[nodiscard]] int most_blocks_per_processor() const {
        return context_.properties().maxThreadsPerMultiProcessor / pass_threads;
    }

    [[nodiscard]] int resident_blocks(int per_processor) const {
        return per_processor * context_.properties().multiProcessorCount;
    }

    template <class Operator>
    void enqueue_foreign(const Operator& apply, const T* in, T* out) {
        apply(reinterpret_cast<const Host*>(in), reinterpret_cast<Host*>(out));
        follow_foreign_work();
    }

    template <class Solver>
    void enqueue_steps(Solver& solver, int count) {
        for (int step = 0; step < count; ++step) {
            solver.step(next_step_);
            next_step_ = (next_step_ + 1) % solver.period();
        }
    }

    Context& context_;
    const DeviceSystem<Host>& system_;
    Index size_;
    Pacing pacing_;
    std::vector<DeviceArray<char>> workspace_;
    bool after_own_kernel_ = false;
    State* state_;
    GridSums grid_sums_;
    std::optional<Graph> graph_;
    Stopwatch batch_watch_;
    int next_step_ = 0; ///< Within the method's period.
    int reported_ = 0;
};

/// The executor serves only to apply the preconditioner.
template <class T>
IterationEnd drive_by_cublas(Context& context, DeviceExecutor<T>& executor, const DeviceSystem<T>& system,
                             const Iteration& iteration, const std::stop_token& stop) {
    executor.write_state({});
    krylov::Inverse inverse(executor);
    const auto precondition = [&](const T* in, T* out) {
        executor.follow_foreign_work();
        return reinterpret_cast<const T*>(inverse.apply(native(in), native(out)));
    };
    return LibraryKrylov<T>{context, system, precondition, iteration, stop}.run();
}

} // namespace

template <class T>
IterationEnd iterate_on_device(Context& context, const DeviceSystem<T>& system, const Iteration& iteration,
                               const std::stop_token& stop) {
    DeviceExecutor<T> executor(context, system, iteration);
    const IterationEnd end = iteration.by_cublas ? drive_by_cublas(context, executor, system, iteration, stop)
                                                 : krylov::drive(executor, native(system.b.data()),
                                                                 native(system.x.data()), iteration, stop);
    context.synchronize();
    return end;
}

#define INSTANTIATE(T)                                                                                       \
    template IterationEnd iterate_on_device(Context&, const DeviceSystem<T>&, const Iteration&,              \
                                            const std::stop_token&);
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)

} // namespace sparsescope::gpu
