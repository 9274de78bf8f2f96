#pragma once

#include "engine/analysis/index_set.hpp"
#include "engine/api/product_check.hpp"
#include "engine/backend/engine.hpp"
#include "engine/solve/status.hpp"

namespace sparsescope {

/// Which product is wanted.
struct ProductSettings {
    Operation operation = Operation::plain;
    int vectors = 1;
    IndexSet rows{}; ///< The rows of A that take part. The others count as zero. Empty means all.

    /// Refuses rows that the matrix lacks.
    [[nodiscard]] ProductShape shape_for(const Matrix& matrix) const;
};

Parameters parameters(ProductSettings& settings);
/// Apart from the others, since the window takes the rows from the plot.
Parameter rows_parameter(ProductSettings& settings);

/// For people: "cuSPARSE ALG1".
std::string kernel_title(std::string_view kernel);

/// One kernel's product, timed and checked.
struct ProductTime : ProductCheck::Finding {
    std::string kernel{};
    double seconds = 0; ///< The median for one product.
    double fastest = 0;
    double slowest = 0;
    double flops = 0;     ///< In a second: 2 for each entry and vector, or 8 if they are complex.
    double bandwidth = 0; ///< Bytes a second, if the matrix and the vectors are each moved once.
};

/// Times products of one matrix with the same vectors, and checks each.
class ProductTimer {
public:
    ProductTimer(const Matrix& matrix, const ProductSettings& settings, Vector x);
    /// With seeded vectors.
    ProductTimer(const Matrix& matrix, const ProductSettings& settings, bool complex);

    [[nodiscard]] const ProductShape& shape() const { return shape_; }

    [[nodiscard]] const ProductCheck& check() const { return check_; }

    struct Timed {
        ProductTime time;
        ProductResult result;
    };

    /// A wrong result adds a note to `run`.
    Timed time(Backend& backend, const Storage& storage, std::string_view kernel, RunRecord& run,
               const Monitor& monitor) const;

private:
    Matrix matrix_;
    ProductShape shape_;
    Vector x_;
    ProductCheck check_;
    Count entries_ = 0; ///< In the selected rows.
};

struct MultiplyRequest {
    ProductSettings settings{};
    Storage storage{};
    std::string kernel{};      ///< If empty, the storage's usual one.
    std::optional<Matrix> x{}; ///< Each column is a vector. If unset, ones.
    Execution execution{};
    std::string x_file{};
};

struct MultiplyResult {
    Status status = Status::multiplied;
    RunRecord run{};
    Storage storage{};
    ProductTime time{};
    Index rows = 0; ///< Of y.
    Index vectors = 0;
    Matrix y{};
};

Parameter storage_parameter(Storage& storage);
Parameters parameters(MultiplyRequest& request);
Parameters inputs(MultiplyRequest& request);
void settle(MultiplyRequest& request, const MultiplyResult& result);

MultiplyResult multiply(Engine& engine, const Matrix& matrix, const MultiplyRequest& request,
                        const Monitor& monitor = {});

} // namespace sparsescope
