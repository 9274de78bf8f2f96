#include "engine/device/cuda/library.hpp"

#include "engine/device/cuda/sparse_api.hpp"

namespace sparsescope::gpu {

#if SPARSESCOPE_HAS_CUSPARSE_FACTORS
namespace {

#define DEFINE_ROUTINES(Name, name)                                                                          \
    template <class T>                                                                                       \
    struct Name {                                                                                            \
        using Info = Owned<name##Info_t, cusparseDestroy##Name##Info>;                                       \
        static constexpr auto create = cusparseCreate##Name##Info;                                           \
        static constexpr auto buffer_size = TYPED(name##_bufferSize);                                        \
        static constexpr auto analyse = TYPED(name##_analysis);                                              \
        static constexpr auto factor = TYPED(name);                                                          \
        static constexpr auto zero_pivot = cusparseX##name##_zeroPivot;                                      \
    };

DEFINE_ROUTINES(Csric02, csric02)
DEFINE_ROUTINES(Csrilu02, csrilu02)
DEFINE_ROUTINES(Bsric02, bsric02)
DEFINE_ROUTINES(Bsrilu02, bsrilu02)

template <class T>
auto arguments_for(const CsrView<T>& a, cusparseMatDescr_t general) {
    return std::tuple(a.rows, a.nnz, general, vendor(a.values), a.row_start, a.columns);
}

template <class T>
auto arguments_for(const BsrView<T>& a, cusparseMatDescr_t general) {
    return std::tuple(a.column_major ? CUSPARSE_DIRECTION_COLUMN : CUSPARSE_DIRECTION_ROW, a.rows / a.height,
                      a.block_count, general, vendor(a.values), a.block_start, a.block_column, a.height);
}

template <class Routines, class View>
class Factorization {
public:
    Factorization(Context& context, const View& a)
        : context_(context),
          a_(a),
          info_(acquire<typename Routines::Info>([](auto* made) { check(Routines::create(made), doing); })) {
        int bytes = 0;
        call(Routines::buffer_size, &bytes);
        buffer_ = allocate_on_device(bytes);
        call(Routines::analyse, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer_.get());
        context.synchronize();
    }

    std::optional<Index> factor() {
        call(Routines::factor, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer_.get());
        Index position = 0;
        const cusparseStatus_t status = Routines::zero_pivot(context_.sparse(), info_.get(), &position);
        if (status != CUSPARSE_STATUS_ZERO_PIVOT) {
            check(status, doing);
            return std::nullopt;
        }
        if constexpr (requires { a_.height; }) {
            return (position + 1) * a_.height - 1;
        }
        return position;
    }

private:
    static constexpr const char* doing = "factoring";

    void call(auto routine, auto... rest) {
        check(std::apply(routine,
                         std::tuple_cat(std::tuple(context_.sparse()), arguments_for(a_, general_.get()),
                                        std::tuple(info_.get(), rest...))),
              doing);
    }

    Context& context_;
    View a_;
    GeneralDescriptor general_ = describe_general();
    typename Routines::Info info_;
    DeviceMemory buffer_;
};

template <class Routines, class View>
FactorInPlace analyse(Context& context, const View& a) {
    return [work = std::make_shared<Factorization<Routines, View>>(context, a)] { return work->factor(); };
}

} // namespace

template <template <class> class View, class T>
FactorInPlace analyse_for_factoring(Context& context, const View<T>& a, bool cholesky) {
    if constexpr (std::is_same_v<View<T>, BsrView<T>>) {
        return cholesky ? analyse<Bsric02<T>>(context, a) : analyse<Bsrilu02<T>>(context, a);
    } else {
        return cholesky ? analyse<Csric02<T>>(context, a) : analyse<Csrilu02<T>>(context, a);
    }
}
#else
template <template <class> class View, class T>
FactorInPlace analyse_for_factoring(Context&, const View<T>&, bool) {
    throw DeviceError("This CUDA Toolkit has no incomplete factorizations. Use the CPU, or Jacobi.");
}
#endif

#define INSTANTIATE(T)                                                                                       \
    template FactorInPlace analyse_for_factoring(Context&, const CsrView<T>&, bool);                         \
    template FactorInPlace analyse_for_factoring(Context&, const BsrView<T>&, bool);
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

} // namespace sparsescope::gpu
