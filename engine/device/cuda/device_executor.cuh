#pragma once

#include "engine/device/cuda/dense_api.hpp"
#include "engine/device/cuda/device_matrices.hpp"
#include "engine/device/cuda/device_product.hpp"
#include "engine/device/cuda/graph.hpp"
#include "engine/device/cuda/incomplete_factor.hpp"
#include "engine/device/cuda/kernels.hpp"
#include "engine/device/cuda/pass_kernel.cuh"
#include "engine/linalg/operator.hpp"
#include "engine/linalg/passes.hpp"

namespace sparsescope::gpu {

/// Runs each pass as one kernel, and replays steps from a graph. linalg/operator.hpp says what an executor
/// supplies.
template <class Host>
class DeviceExecutor {
public:
    using Scalar = Native<Host>;
    using HostScalar = Host;
    using Factor = IncompleteFactor<Host>;
    using T = Scalar;
    using State = krylov::State<T>;
    static constexpr Phase fetch_phase = Phase::download;

    Timings& timings;
    const Monitor& monitor;

    DeviceExecutor(DeviceMatrices& matrices, Timings& job_timings, const Monitor& job_monitor)
        : timings(job_timings),
          monitor(job_monitor),
          matrices_(matrices),
          context_(matrices.context),
          scratch_(cache().with_room([&] {
              return context_.zeros<char>(sums_offset + most_sums * sizeof(double) *
                                                            resident_blocks(most_blocks_per_processor()));
          })),
          state_(reinterpret_cast<State*>(scratch_.data())),
          grid_sums_{reinterpret_cast<double*>(scratch_.data() + sums_offset),
                     reinterpret_cast<unsigned*>(scratch_.data() + arrivals_offset)} {
        write_state({});
    }

    MatrixCache& cache() { return matrices_.cache; }
    Context& context() { return context_; }
    /// In device memory.
    [[nodiscard]] const StopReason* stop_reason() const { return &state_->outcome; }

    template <class U>
    Array<U> zeros(Count count) {
        return own<U>(context_.zeros<U>(count));
    }
    template <class U>
    Array<U> upload(const Buffer<U>& values) {
        return own<U>(context_.upload(values));
    }
    Array<T> upload(const Vector& vector) {
        return timings.measure(Phase::upload, [&] { return own<T>(context_.upload(*vector.as<Host>())); });
    }
    template <class U>
    Buffer<U> download(const Array<U>& array) {
        return context_.download(array.data(), array.size);
    }
    Vector fetch(const Array<T>& array) {
        return Vector(context_.download(reinterpret_cast<Host*>(array.data()), array.size));
    }

    SharedOperator<DeviceExecutor> matrix(const Matrix& a, std::optional<Storage> storage,
                                          Products products) {
        const auto stored = storage
                                ? matrices_.stored<Host>(a, *storage, timings, monitor)
                                : matrices_.for_solving<Host>(a, products == Products::few, timings, monitor);
        return timings.measure(Phase::analysis, [&] {
            return cache().with_room([&] {
                return std::make_shared<Product>(
                    a, stored,
                    prepare_product(context_, *stored, {}, kernel_for_solving(stored->storage, a.pattern())));
            });
        });
    }

    SharedCsr<Host> resident(const Matrix& a) {
        follow_foreign_work();
        return matrices_.resident<Host>(a, timings, monitor);
    }

    std::shared_ptr<const CsrView<T>> csr(const Matrix& a) {
        const SharedCsr<Host> copy = resident(a);
        const auto both =
            std::make_shared<std::pair<SharedCsr<Host>, CsrView<T>>>(copy, native(copy->view()));
        return {both, &both->second};
    }

    Array<T> invert_blocks(DiagonalBlocks<Host>& blocks) {
        return own<T>(invert_on_device(context_, blocks));
    }

    std::shared_ptr<Factor> incomplete_factor(const Matrix& a, Elimination elimination, Index block) {
        const Matrix padded = block > 0 ? pad_to_whole_blocks(a, block) : a;
        return std::make_shared<Factor>(context_, resident(padded), a.rows(), elimination, block);
    }

    template <class Pass>
    void run(const Pass& pass, Index size) {
        static const KernelFacts kernel = examine(run_pass<T, Pass>);
        static_assert(pass_threads == block_threads);
        launch_overlapping(
            context_, std::min(divide_up(size, pass_threads), resident_blocks(kernel.blocks_per_processor)),
            kernel.waits_for_predecessor && after_own_kernel_, run_pass<T, Pass>, pass, state_, size,
            grid_sums_);
        after_own_kernel_ = true;
    }

    template <class Call>
    void enqueue(const Call& call, const T* x, T* y, bool many_launches = false) {
        has_long_steps_ |= many_launches;
        call(reinterpret_cast<const Host*>(x), reinterpret_cast<Host*>(y));
        follow_foreign_work();
    }

    template <class Pass>
    void apply(const Operator<DeviceExecutor>& op, const T* x, T* y, const Pass& pass) {
        const AnyView<Host>* const view = op.stored() != nullptr ? &op.stored()->view : nullptr;
        if (const auto* dia = std::get_if<DiaView<Host>>(view)) {
            run(WithProduct<T, DiaView<T>, Pass>{pass, native(*dia), x, y}, op.rows());
        } else if (const auto* slices = std::get_if<PackedView<Host>>(view)) {
            if (slices->piece_count > 0) {
                OwnProducts<Host>::sum_pieces(context_, *slices, reinterpret_cast<const Host*>(x));
                after_own_kernel_ = false;
            }
            run(WithProduct<T, PackedView<T>, Pass>{pass, native(*slices), x, y}, op.rows());
        } else {
            op.apply(*this, x, y);
            run(krylov::AfterProduct<T, Pass>{pass, y}, op.rows());
        }
    }

    /// After any work on the stream that is not a pass, which the next pass must not overlap.
    void follow_foreign_work() { after_own_kernel_ = false; }

    void begin(const State& state) {
        pacing_ = {state.target, state.limit, krylov::seconds_between_reports};
        graph_.reset();
        next_step_ = reported_ = 0;
        write_state(state);
    }
    void finish() const { context_.synchronize(); }

    void write_state(const State& state) {
        context_.copy_to_device(state_, &state, sizeof state);
        after_own_kernel_ = false;
    }

    template <class Solver>
    void advance(Solver& solver, int most) {
        const int period = solver.period();
        const int wanted = pacing_.has_observed() ? std::min(most, pacing_.next_batch()) : 1;
        // Recording costs as much as launching directly, so it waits until there is enough to replay.
        const int graph_steps = divide_up(has_long_steps_ ? 1 : steps_worth_a_graph, period) * period;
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
    class Product final : public Operator<DeviceExecutor> {
    public:
        Product(const Matrix& a, std::shared_ptr<StoredMatrix<Host>> stored, Multiplier<Host> multiply)
            : Operator<DeviceExecutor>(a.rows(), a.cols()),
              stored_(std::move(stored)),
              multiply_(std::move(multiply)) {}

        void apply(DeviceExecutor& executor, const T* x, T* y) const override {
            executor.enqueue(multiply_, x, y);
        }
        [[nodiscard]] const StoredMatrix<Host>* stored() const override { return stored_.get(); }

    private:
        std::shared_ptr<StoredMatrix<Host>> stored_;
        Multiplier<Host> multiply_;
    };

    /// The scratch memory holds the state, the count of arrivals and the partial sums. The count is apart, so
    /// that its atomic updates do not hold up the blocks that are still reading the state.
    static constexpr Count arrivals_offset = 1024;
    static constexpr Count sums_offset = 2048;
    static_assert(sizeof(State) <= arrivals_offset);
    static constexpr int steps_worth_a_graph = 8;

    struct KernelFacts {
        int blocks_per_processor = 0;
        bool waits_for_predecessor = false;
    };

    template <class Kernel>
    static KernelFacts examine(Kernel kernel) {
        KernelFacts facts;
        check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&facts.blocks_per_processor, kernel, pass_threads,
                                                            0),
              "loading a kernel");
        facts.waits_for_predecessor = waits_for_predecessor(kernel);
        return facts;
    }

    [[nodiscard]] int most_blocks_per_processor() const {
        return context_.properties().maxThreadsPerMultiProcessor / pass_threads;
    }

    [[nodiscard]] int resident_blocks(int per_processor) const {
        return per_processor * context_.properties().multiProcessorCount;
    }

    template <class U, class Same>
    Array<U> own(DeviceArray<Same> array) {
        follow_foreign_work();
        const auto owner = std::make_shared<DeviceArray<Same>>(std::move(array));
        return {{owner, reinterpret_cast<U*>(owner->data())}, owner->size()};
    }

    template <class Solver>
    void enqueue_steps(Solver& solver, int count) {
        for (int step = 0; step < count; ++step) {
            solver.step(next_step_);
            next_step_ = (next_step_ + 1) % solver.period();
        }
    }

    DeviceMatrices& matrices_;
    Context& context_;
    DeviceArray<char> scratch_;
    State* state_;
    GridSums grid_sums_;
    Pacing pacing_{0, 0, 0};
    bool after_own_kernel_ = false;
    bool has_long_steps_ = false; ///< Then a single step is worth a graph.
    std::optional<Graph> graph_;
    Stopwatch batch_watch_;
    int next_step_ = 0; ///< Within the method's period.
    int reported_ = 0;
};

} // namespace sparsescope::gpu
