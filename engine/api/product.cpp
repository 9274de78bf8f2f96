#include "engine/api/product.hpp"

#include "engine/core/random.hpp"
#include "engine/io/raw_arrays.hpp"
#include "engine/storage/formats.hpp"

#include <fmt/ranges.h>

namespace sparsescope {
namespace {

constexpr auto operations = std::to_array<Choice<Operation>>({
    {Operation::plain, "plain", "A x"},
    {Operation::transpose, "transpose", "Transposed"},
    {Operation::adjoint, "adjoint", "Conjugate-transposed"},
});

template <class ValueAt>
Vector make_vectors(const Matrix& matrix, const ProductShape& shape, const ValueAt& value_at) {
    const Index size = require_index(Count{shape.x_rows(matrix)} * shape.vectors, "values of the vectors");
    using T = std::invoke_result_t<ValueAt, Index>;
    require_memory(size * Count{sizeof(T)}, "The vectors to multiply by");
    Buffer<T> values(size);
    parallel_for(size, [&](Index i) { values[i] = value_at(i); });
    return Vector(std::move(values));
}

/// The columns of `x`, one after another. A single row of the right length serves as one vector.
Vector columns_of(const Matrix& x, Index length, int& vectors) {
    if (x.rows() != length && (x.rows() != 1 || x.cols() != length)) {
        refuse("The vectors have the wrong length: they have {}, and the product needs {}.",
               format_count(x.rows(), "value", "values"), format_count(length));
    }
    const Index found = x.rows() == length ? x.cols() : 1;
    if (vectors > 1 && vectors != found) {
        refuse("{} vectors were asked for, but the file has {}.", vectors, found);
    }
    vectors = found;
    if (vectors == 0) {
        refuse("There is no vector to multiply by.");
    }
    return to_dense(x, Order::by_columns);
}

std::string_view choose_kernel(Backend& backend, const Storage& storage, const ProductShape& shape,
                               const std::string& wanted, const Vector& x) {
    const std::vector<std::string_view> offered = backend.storage().kernels(storage, shape);
    // cuSPARSE multiplies padding, and even in CSR it can spread a NaN in x[0] to rows that lack that column.
    const bool finite = first_non_finite(x) == x.size();
    const std::string_view usual = finite ? offered.front() : own_kernel;
    const auto found = std::ranges::find(offered, wanted.empty() ? usual : wanted);
    if (found == offered.end()) {
        refuse("{} has no kernel {} for this product on the {}. The choices are {}.", storage_title(storage),
               quote(wanted), backend.info().gpu ? "GPU" : "CPU",
               fmt::format("{}", fmt::join(offered, ", ")));
    }
    if (*found != own_kernel && !finite) {
        refuse("{} may spread the NaN or infinity in x to rows that do not use it. Choose the kernel own.",
               kernel_title(*found));
    }
    return *found;
}

} // namespace

ProductShape ProductSettings::shape_for(const Matrix& matrix) const {
    Buffer<std::uint8_t> selected(rows.empty() ? 0 : matrix.rows(), 0);
    for (const RowRange& range : rows.ranges()) {
        if (range.end > matrix.rows()) {
            refuse("Row {} cannot be selected: the matrix has {}.", range.end,
                   format_count(matrix.rows(), "row", "rows"));
        }
        std::fill(selected.begin() + range.begin, selected.begin() + range.end, 1);
    }
    return {operation, vectors, rows.empty() ? nullptr : share(std::move(selected))};
}

Parameters parameters(ProductSettings& settings) {
    return {choice_parameter({"operation", "Product", "Whether A is transposed, or conjugated too.", true},
                             settings.operation, operations),
            whole_parameter({"vectors", "Vectors", "How many vectors are multiplied at once.", true},
                            settings.vectors, 1, 1024)};
}

Parameter rows_parameter(ProductSettings& settings) {
    const auto get = [&settings] {
        std::string text;
        for (const RowRange& range : settings.rows.ranges()) {
            text += fmt::format("{}{}-{}", text.empty() ? "" : ",", range.begin + 1, range.end);
        }
        return text.empty() ? "all" : text;
    };
    const auto set = [&settings](std::string_view text) {
        std::vector<RowRange> rows;
        for (const std::string_view part :
             lower_case(text) == "all" ? std::vector<std::string_view>() : split(text, ',')) {
            const std::size_t dash = part.find('-');
            const Index first = parse_whole_setting(part.substr(0, dash), "A row", 1, max_index);
            rows.push_back({first - 1, dash == std::string_view::npos
                                           ? first
                                           : parse_whole_setting(part.substr(dash + 1), "A range's last row",
                                                                 first, max_index)});
        }
        std::ranges::sort(rows, {}, &RowRange::begin);
        settings.rows = IndexSet(rows);
    };
    return {{"rows", "Rows",
             "The rows of A that take part, counted from 1, as in 1-10,15. The others count as zero."},
            Parameter::Kind::text,
            get,
            set};
}

std::string kernel_title(std::string_view kernel) {
    if (kernel == own_kernel || kernel == "eigen") {
        return kernel == own_kernel ? "SparseScope" : "Eigen";
    }
    if (kernel == "cublas") {
        return "cuBLAS";
    }
    if (kernel.starts_with("cusparse-")) {
        return fmt::format("cuSPARSE ALG{}", kernel.back());
    }
    return kernel == "cusparse" ? "cuSPARSE" : fmt::format("cuSPARSE {}", kernel);
}

ProductTimer::ProductTimer(const Matrix& matrix, const ProductSettings& settings, bool complex)
    : ProductTimer(matrix, settings,
                   complex ? make_vectors(matrix, settings.shape_for(matrix),
                                          [](Index i) { return Complex(0.5 + uniform(0, i), uniform(1, i)); })
                           : make_vectors(matrix, settings.shape_for(matrix),
                                          [](Index i) { return 0.5 + uniform(0, i); })) {}

ProductTimer::ProductTimer(const Matrix& matrix, const ProductSettings& settings, Vector x)
    : matrix_(matrix), shape_(settings.shape_for(matrix)), x_(std::move(x)), check_(matrix, shape_, x_) {
    for (Index i = 0; i < matrix.rows(); ++i) {
        entries_ += !shape_.selected || (*shape_.selected)[i] != 0 ? matrix.pattern().row_length(i) : 0;
    }
}

ProductTimer::Timed ProductTimer::time(Backend& backend, const Storage& storage, std::string_view kernel,
                                       RunRecord& run, const Monitor& monitor) const {
    constexpr int samples = 7;
    monitor.report("Timing " + storage_title(storage));
    ProductResult result = backend.storage().multiply(
        matrix_, {{storage, run.scalar.precision}, x_, samples, shape_, kernel}, run.timings, monitor);
    std::ranges::sort(result.seconds);
    const double median = result.seconds[samples / 2];
    const double share = matrix_.nnz() > 0 ? static_cast<double>(entries_) / matrix_.nnz() : 1;
    const double moved =
        share * static_cast<double>(result.bytes + (Count{x_.size()} + result.y.size()) * run.scalar.bytes());
    const ProductTime time{
        run.timings.measure(Phase::verify, [&] { return check_.judge(result.y, run.scalar.precision); }),
        std::string(kernel),
        median,
        result.seconds.front(),
        result.seconds.back(),
        static_cast<double>(entries_ * shape_.vectors * (run.scalar.complex ? 8 : 2)) / median,
        moved / median};
    if (!time.correct) {
        run.notes.push_back(
            fmt::format("The product in {} by {} is off by {:.1e}, more than rounding explains.",
                        storage_title(storage), kernel_title(kernel), time.error));
    }
    return {time, std::move(result)};
}

Parameter storage_parameter(Storage& storage) {
    return {{"storage", "Storage",
             "The format, such as csr, dia, sell:32, sellcs:32:256, hyb, bsr:3, bsr:2x4:col or packed."},
            Parameter::Kind::text,
            [&storage] { return storage_name(storage); },
            [&storage](std::string_view text) { storage = parse_storage(text); }};
}

Parameters parameters(MultiplyRequest& request) {
    return parameters(request.settings);
}

Parameters inputs(MultiplyRequest& request) {
    return {
        storage_parameter(request.storage), rows_parameter(request.settings),
        text_parameter(
            {"kernel", "Kernel", "The kernel to use, by its name in the JSON of the storage timings."},
            request.kernel),
        path_parameter({"x", "Vectors", "A file whose columns are the vectors. Without it, they are ones."},
                       request.x_file)};
}

void settle(MultiplyRequest& request, const MultiplyResult& result) {
    request.storage = result.storage;
    request.kernel = result.time.kernel;
    request.settings.vectors = result.vectors;
    request.x.reset();
}

MultiplyResult multiply(Engine& engine, const Matrix& matrix, const MultiplyRequest& request,
                        const Monitor& monitor) {
    ProductSettings settings = request.settings;
    const ProductShape asked = settings.shape_for(matrix);
    const Vector x = request.x ? columns_of(*request.x, asked.x_rows(matrix), settings.vectors)
                               : make_vectors(matrix, asked, [](Index /*i*/) { return 1.0; });
    const ProductTimer timer(matrix, settings, x);
    MultiplyResult result{
        .run = {.scalar = {request.execution.precision, matrix.is_complex() || x.is_complex()}},
        .storage = fit_storage(request.storage, matrix.pattern())};
    engine.run_on(request.execution.device, result.run, [&](Backend& backend) {
        const auto [time, product] = timer.time(
            backend, result.storage, choose_kernel(backend, result.storage, timer.shape(), request.kernel, x),
            result.run, monitor);
        result.time = time;
        result.status = time.correct ? Status::multiplied : Status::inaccurate;
        result.rows = asked.y_rows(matrix);
        result.vectors = settings.vectors;
        result.y = from_dense(result.rows, result.vectors, product.y, Order::by_columns, monitor);
    });
    result.run.add_note(precision_note(engine.facts(matrix, monitor), request.execution.precision));
    return result;
}

} // namespace sparsescope
