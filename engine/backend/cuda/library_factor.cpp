#include "engine/backend/cuda/library_factor.hpp"

#include "engine/backend/cuda/sparse_api.hpp"
#include "engine/core/error.hpp"

namespace sparsescope::gpu {

#if SPARSESCOPE_HAS_CUSPARSE_FACTORS
namespace {

template <class T>
struct Cholesky {
    using Info = Owned<csric02Info_t, cusparseDestroyCsric02Info>;
    static constexpr auto create = cusparseCreateCsric02Info;
    static constexpr auto buffer_size = TYPED(csric02_bufferSize);
    static constexpr auto analyse = TYPED(csric02_analysis);
    static constexpr auto factor = TYPED(csric02);
    static constexpr auto zero_pivot = cusparseXcsric02_zeroPivot;
};

template <class T>
struct Lu {
    using Info = Owned<csrilu02Info_t, cusparseDestroyCsrilu02Info>;
    static constexpr auto create = cusparseCreateCsrilu02Info;
    static constexpr auto buffer_size = TYPED(csrilu02_bufferSize);
    static constexpr auto analyse = TYPED(csrilu02_analysis);
    static constexpr auto factor = TYPED(csrilu02);
    static constexpr auto zero_pivot = cusparseXcsrilu02_zeroPivot;
};

template <class Routines, class T>
class Factorization {
public:
    Factorization(Context& context, const DeviceCsr<T>& a, T* values)
        : context_(context),
          a_(a),
          values_(vendor(values)),
          general_(describe_general()),
          info_(acquire<typename Routines::Info>([](auto* made) { check(Routines::create(made), doing); })) {
        int bytes = 0;
        call(Routines::buffer_size, &bytes);
        buffer_ = allocate_on_device(bytes);
        call(Routines::analyse, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer_.get());
        context.synchronize();
    }

    std::optional<Index> factor() {
        call(Routines::factor, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer_.get());
        Index row = 0;
        const cusparseStatus_t status = Routines::zero_pivot(context_.sparse(), info_.get(), &row);
        if (status == CUSPARSE_STATUS_ZERO_PIVOT) {
            return row;
        }
        check(status, doing);
        return std::nullopt;
    }

private:
    static constexpr const char* doing = "factoring";

    void call(auto routine, auto... rest) {
        check(routine(context_.sparse(), a_.rows, a_.nnz, general_.get(), values_, a_.row_start.data(),
                      a_.columns.data(), info_.get(), rest...),
              doing);
    }

    Context& context_;
    const DeviceCsr<T>& a_;
    VendorScalar<T>* values_;
    GeneralDescriptor general_;
    typename Routines::Info info_;
    DeviceMemory buffer_;
};

template <class Routines, class T>
FactorInPlace analyse(Context& context, const DeviceCsr<T>& a, T* values) {
    return
        [work = std::make_shared<Factorization<Routines, T>>(context, a, values)] { return work->factor(); };
}

} // namespace

template <class T>
FactorInPlace analyse_for_factoring(Context& context, const DeviceCsr<T>& a, T* values, Preconditioner kind) {
    return kind == Preconditioner::ic0 ? analyse<Cholesky<T>>(context, a, values)
                                       : analyse<Lu<T>>(context, a, values);
}
#else
template <class T>
FactorInPlace analyse_for_factoring(Context&, const DeviceCsr<T>&, T*, Preconditioner) {
    throw DeviceError("This CUDA Toolkit has no incomplete factorizations. Use the CPU, or Jacobi.");
}
#endif

#define INSTANTIATE(T)                                                                                       \
    template FactorInPlace analyse_for_factoring(Context&, const DeviceCsr<T>&, std::add_pointer_t<T>,       \
                                                 Preconditioner);
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)

} // namespace sparsescope::gpu
