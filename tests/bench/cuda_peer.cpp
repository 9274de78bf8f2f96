#include "engine/backend/cuda/device_csr.hpp"
#include "engine/backend/cuda/sparse_api.hpp"
#include "engine/core/error.hpp"
#include "engine/core/timings.hpp"
#include "tests/bench/peers.hpp"

#include <cublas_v2.h>

namespace sparsescope::bench {
namespace {

using namespace gpu;

void checkBlas(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) {
        throw DeviceError(cublasGetStatusString(status));
    }
}

class TextbookCg {
public:
    TextbookCg(const Matrix& a, const Vector& b)
        : m_n(a.rows()),
          m_a(m_context, a.as<double>()),
          m_b(m_context.upload(*b.as<double>())),
          m_r(m_n),
          m_p(m_n),
          m_q(m_n),
          m_matrix(describe_csr(
              {m_n, m_n, m_a.nnz, m_a.row_start.data(), m_a.columns.data(), m_a.values.data(), CUDA_R_64F})),
          m_in(describe_vector(m_n, m_p.data(), CUDA_R_64F)),
          m_out(describe_vector(m_n, m_q.data(), CUDA_R_64F)),
          m_blas(acquire<decltype(m_blas)>([](cublasHandle_t* made) { checkBlas(cublasCreate(made)); })) {
        checkBlas(cublasSetStream(m_blas.get(), m_context.stream()));
        std::size_t bytes = 0;
        product(cusparseSpMV_bufferSize, &bytes);
        m_buffer = allocate_on_device(static_cast<Count>(bytes));
        product(cusparseSpMV_preprocess, m_buffer.get());
    }

    CgRun run(int iterations) {
        const DeviceArray<double> x = m_context.zeros<double>(m_n);
        checkBlas(cublasDcopy(m_blas.get(), m_n, m_b.data(), 1, m_r.data(), 1));
        checkBlas(cublasDcopy(m_blas.get(), m_n, m_b.data(), 1, m_p.data(), 1));
        double rho = dot(m_r, m_r);
        const Stopwatch watch;
        for (int k = 0; k < iterations; ++k) {
            product(cusparseSpMV, m_buffer.get());
            const double alpha = rho / dot(m_p, m_q);
            axpy(alpha, m_p, x);
            axpy(-alpha, m_q, m_r);
            const double next = dot(m_r, m_r);
            const double beta = next / rho;
            checkBlas(cublasDscal(m_blas.get(), m_n, &beta, m_p.data(), 1));
            axpy(1, m_r, m_p);
            rho = next;
        }
        m_context.synchronize();
        return {watch.seconds(), Vector(m_context.download(x))};
    }

private:
    void product(auto routine, auto last) {

        check(routine(m_context.sparse(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one<double>, m_matrix.get(),
                      m_in.get(), &zero<double>, m_out.get(), CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, last),
              "multiplying");
    }

    double dot(const DeviceArray<double>& x, const DeviceArray<double>& y) {
        double result = 0;
        checkBlas(cublasDdot(m_blas.get(), m_n, x.data(), 1, y.data(), 1, &result));
        return result;
    }

    void axpy(double alpha, const DeviceArray<double>& x, const DeviceArray<double>& y) {
        checkBlas(cublasDaxpy(m_blas.get(), m_n, &alpha, x.data(), 1, y.data(), 1));
    }

    Context m_context;
    Index m_n;
    DeviceCsr<double> m_a;
    DeviceArray<double> m_b;
    DeviceArray<double> m_r;
    DeviceArray<double> m_p;
    DeviceArray<double> m_q;
    SparseDescriptor m_matrix;
    VectorDescriptor m_in;
    VectorDescriptor m_out;
    Owned<cublasHandle_t, cublasDestroy> m_blas;
    DeviceMemory m_buffer;
};

} // namespace

Cg textbookGpuCg(const Matrix& a, const Vector& b) {
    return [solver = std::make_shared<TextbookCg>(a, b)](int iterations) { return solver->run(iterations); };
}

} // namespace sparsescope::bench
