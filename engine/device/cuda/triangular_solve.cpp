#include "engine/device/cuda/triangular_solve.hpp"

namespace sparsescope::gpu {
namespace {

constexpr const char* solving_triangle = "solving with a triangular factor";

struct OneVector {
    using Plan = Owned<cusparseSpSVDescr_t, cusparseSpSV_destroyDescr>;
    static constexpr auto create = cusparseSpSV_createDescr;
    static constexpr auto buffer_size = cusparseSpSV_bufferSize;
    static constexpr auto analyse = cusparseSpSV_analysis;
    static constexpr auto solve = cusparseSpSV_solve;
    static constexpr auto algorithm = CUSPARSE_SPSV_ALG_DEFAULT;

    static auto operations(cusparseOperation_t of_matrix) { return std::tuple(of_matrix); }
    static VectorDescriptor describe(Index rows, Index /*vectors*/, const void* values, cudaDataType type) {
        return describe_vector(rows, values, type);
    }
};

struct ManyVectors {
    using Plan = Owned<cusparseSpSMDescr_t, cusparseSpSM_destroyDescr>;
    static constexpr auto create = cusparseSpSM_createDescr;
    static constexpr auto buffer_size = cusparseSpSM_bufferSize;
    static constexpr auto analyse = cusparseSpSM_analysis;
    static constexpr auto solve = cusparseSpSM_solve;
    static constexpr auto algorithm = CUSPARSE_SPSM_ALG_DEFAULT;

    static auto operations(cusparseOperation_t of_matrix) {
        return std::tuple(of_matrix, CUSPARSE_OPERATION_NON_TRANSPOSE);
    }
    static BlockDescriptor describe(Index rows, Index vectors, const void* values, cudaDataType type) {
        return acquire<BlockDescriptor>([&](cusparseDnMatDescr_t* made) {
            check(cusparseCreateDnMat(made, rows, vectors, rows, const_cast<void*>(values), type,
                                      CUSPARSE_ORDER_COL),
                  solving_triangle);
        });
    }
};

template <class Routines, class T>
class Solver {
public:
    Solver(Context& context, const CsrView<T>& a, Triangle triangle, Index vectors, const T* in, T* out)
        : context_(context),
          operation_(triangle.operation<T>()),
          matrix_(describe_csr({a.rows, a.cols, a.nnz, a.row_start, a.columns, a.values, data_type<T>()})),
          in_(Routines::describe(a.rows, vectors, in, data_type<T>())),
          out_(Routines::describe(a.rows, vectors, out, data_type<T>())),
          plan_(acquire<typename Routines::Plan>(
              [](auto* made) { check(Routines::create(made), solving_triangle); })) {
        check(cusparseSpMatSetAttribute(matrix_.get(), CUSPARSE_SPMAT_FILL_MODE, &triangle.part,
                                        sizeof triangle.part),
              solving_triangle);
        check(cusparseSpMatSetAttribute(matrix_.get(), CUSPARSE_SPMAT_DIAG_TYPE, &triangle.diagonal,
                                        sizeof triangle.diagonal),
              solving_triangle);
        std::size_t size = 0;
        call(Routines::buffer_size, &size);
        buffer_ = DeviceArray<char>(static_cast<Count>(size));
        call(Routines::analyse, buffer_.data());
        context.synchronize();
    }

    void solve([[maybe_unused]] const T* in, [[maybe_unused]] T* out) const {
        if constexpr (std::is_same_v<Routines, OneVector>) {
            point_at(in_, in);
            point_at(out_, out);
        }
        call(Routines::solve);
    }

    [[nodiscard]] Count bytes() const { return buffer_.bytes(); }

private:
    using Vectors = decltype(Routines::describe(0, 0, nullptr, {}));

    void call(auto routine, auto... rest) const {
        const auto with = [&](auto... operations) {
            return routine(context_.sparse(), operations..., &one<T>, matrix_.get(), in_.get(), out_.get(),
                           data_type<T>(), Routines::algorithm, plan_.get(), rest...);
        };
        check(std::apply(with, Routines::operations(operation_)), solving_triangle);
    }

    Context& context_;
    cusparseOperation_t operation_;
    SparseDescriptor matrix_;
    Vectors in_;
    Vectors out_;
    typename Routines::Plan plan_;
    DeviceArray<char> buffer_;
};

} // namespace

template <class T>
Sweep<T> prepare_sweep(Context& context, const CsrView<T>& a, Triangle triangle, Index vectors, const T* in,
                       T* out) {
    return vectors == 1 ? make_sweep<T, Solver<OneVector, T>>(context, a, triangle, vectors, in, out)
                        : make_sweep<T, Solver<ManyVectors, T>>(context, a, triangle, vectors, in, out);
}

#define INSTANTIATE(T)                                                                                       \
    template Sweep<T> prepare_sweep(Context&, const CsrView<T>&, Triangle, Index, const T*,                  \
                                    std::add_pointer_t<T>);
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

} // namespace sparsescope::gpu
