#include "engine/core/error.hpp"
#include "engine/device/cuda/triangular_solve.hpp"

// cuSPARSE's triangular solves on blocks. They are deprecated, and only this file calls them.
namespace sparsescope::gpu {

#if SPARSESCOPE_HAS_CUSPARSE_BLOCKS
namespace {

template <class T>
class BlockSolver {
public:
    BlockSolver(Context& context, const BsrView<T>& a, Triangle triangle, Index vectors)
        : context_(context), a_(a), operation_(triangle.operation<T>()), vectors_(vectors) {
        check(cusparseSetMatFillMode(matrix_.get(), triangle.part), doing);
        check(cusparseSetMatDiagType(matrix_.get(), triangle.diagonal), doing);
        int size = 0;
        if (vectors == 1) {
            one_ = acquire<decltype(one_)>([](auto* made) { check(cusparseCreateBsrsv2Info(made), doing); });
            call_for_one(TYPED(bsrsv2_bufferSize), std::tuple(), &size);
            buffer_ = DeviceArray<char>(size);
            call_for_one(TYPED(bsrsv2_analysis), std::tuple(), policy, buffer_.data());
        } else {
            many_ =
                acquire<decltype(many_)>([](auto* made) { check(cusparseCreateBsrsm2Info(made), doing); });
            call_for_many(TYPED(bsrsm2_bufferSize), std::tuple(), &size);
            buffer_ = DeviceArray<char>(size);
            call_for_many(TYPED(bsrsm2_analysis), std::tuple(), policy, buffer_.data());
        }
        context.synchronize();
    }

    void solve(const T* in, T* out) const {
        const std::tuple alpha(vendor(&one<T>));
        if (vectors_ == 1) {
            call_for_one(TYPED(bsrsv2_solve), alpha, vendor(in), vendor(out), policy, buffer_.data());
        } else {
            call_for_many(TYPED(bsrsm2_solve), alpha, vendor(in), a_.rows, vendor(out), a_.rows, policy,
                          buffer_.data());
        }
    }

    [[nodiscard]] Count bytes() const { return buffer_.bytes(); }

private:
    static constexpr const char* doing = "solving with a triangular factor of blocks";
    static constexpr cusparseSolvePolicy_t policy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;

    void call(auto routine, auto shape, auto alpha, auto... rest) const {
        const auto direction = a_.column_major ? CUSPARSE_DIRECTION_COLUMN : CUSPARSE_DIRECTION_ROW;
        const std::tuple first(context_.sparse(), direction, operation_);
        const std::tuple last(matrix_.get(), vendor(a_.values), a_.block_start, a_.block_column, a_.height,
                              rest...);
        check(std::apply(routine, std::tuple_cat(first, shape, alpha, last)), doing);
    }

    void call_for_one(auto routine, auto alpha, auto... rest) const {
        call(routine, std::tuple(a_.rows / a_.height, a_.block_count), alpha, one_.get(), rest...);
    }

    void call_for_many(auto routine, auto alpha, auto... rest) const {
        call(routine,
             std::tuple(CUSPARSE_OPERATION_NON_TRANSPOSE, a_.rows / a_.height, vectors_, a_.block_count),
             alpha, many_.get(), rest...);
    }

    Context& context_;
    BsrView<T> a_;
    cusparseOperation_t operation_;
    Index vectors_;
    GeneralDescriptor matrix_ = describe_general();
    Owned<bsrsv2Info_t, cusparseDestroyBsrsv2Info> one_;
    Owned<bsrsm2Info_t, cusparseDestroyBsrsm2Info> many_;
    DeviceArray<char> buffer_;
};

} // namespace

template <class T>
Sweep<T> prepare_sweep(Context& context, const BsrView<T>& a, Triangle triangle, Index vectors,
                       const T* /*in*/, T* /*out*/) {
    return make_sweep<T, BlockSolver<T>>(context, a, triangle, vectors);
}
#else
template <class T>
Sweep<T> prepare_sweep(Context&, const BsrView<T>&, Triangle, Index, const T*, T*) {
    throw DeviceError("This CUDA Toolkit has no triangular solves on blocks. Use the CPU.");
}
#endif

#define INSTANTIATE(T)                                                                                       \
    template Sweep<T> prepare_sweep(Context&, const BsrView<T>&, Triangle, Index, const T*,                  \
                                    std::add_pointer_t<T>);
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

} // namespace sparsescope::gpu
