#include "engine/backend/cuda/triangular_solve.hpp"

namespace sparsescope::gpu {
namespace {

constexpr const char* doing = "solving with a triangular factor";

template <class T>
constexpr cusparseOperation_t adjoint_operation =
    is_complex<T> ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : CUSPARSE_OPERATION_TRANSPOSE;

} // namespace

template <class T>
TriangularSolve<T>::TriangularSolve(Context& context, const SparseArrays& arrays, Triangle triangle,
                                    T* scratch)
    : context_(context),
      operation_(triangle.adjoint ? adjoint_operation<T> : CUSPARSE_OPERATION_NON_TRANSPOSE),
      matrix_(describe_csr(arrays)),
      in_(describe_vector(arrays.rows, scratch, arrays.type)),
      out_(describe_vector(arrays.rows, scratch, arrays.type)),
      plan_(acquire<decltype(plan_)>(
          [](cusparseSpSVDescr_t* made) { check(cusparseSpSV_createDescr(made), doing); })) {
    check(cusparseSpMatSetAttribute(matrix_.get(), CUSPARSE_SPMAT_FILL_MODE, &triangle.part,
                                    sizeof triangle.part),
          doing);
    check(cusparseSpMatSetAttribute(matrix_.get(), CUSPARSE_SPMAT_DIAG_TYPE, &triangle.diagonal,
                                    sizeof triangle.diagonal),
          doing);
    std::size_t bytes = 0;
    call(cusparseSpSV_bufferSize, &bytes);
    buffer_ = DeviceArray<char>(static_cast<Count>(bytes));
    call(cusparseSpSV_analysis, buffer_.data());
    context.synchronize();
}

template <class T>
void TriangularSolve<T>::solve(const T* in, T* out) const {
    point_at(in_, in);
    point_at(out_, out);
    call(cusparseSpSV_solve);
}

template <class T>
template <class Routine, class... Rest>
void TriangularSolve<T>::call(Routine routine, Rest... rest) const {
    static constexpr T one{1};
    check(routine(context_.sparse(), operation_, &one, matrix_.get(), in_.get(), out_.get(), data_type<T>(),
                  CUSPARSE_SPSV_ALG_DEFAULT, plan_.get(), rest...),
          doing);
}

SPARSESCOPE_INSTANTIATE(TriangularSolve)

} // namespace sparsescope::gpu
