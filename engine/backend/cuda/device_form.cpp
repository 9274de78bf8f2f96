#include "engine/backend/cuda/device_form.hpp"

#include "engine/backend/cuda/library_product.hpp"
#include "engine/storage/form.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope::gpu {
namespace {

template <class T>
class DeviceCompressed final : public DeviceForm<T> {
public:
    /// For CSC, `arrays` are those of the transpose. For COO, `rows` replaces their row starts.
    DeviceCompressed(Context& context, Format format, SharedCsr<T> arrays, DeviceArray<Index> rows = {})
        : arrays_(std::move(arrays)),
          rows_(std::move(rows)),
          first_(format == Format::coo ? rows_ : arrays_->row_start),
          product_(context, format,
                   {format == Format::csc ? arrays_->cols : arrays_->rows,
                    format == Format::csc ? arrays_->rows : arrays_->cols, arrays_->nnz, first_.data(),
                    arrays_->columns.data(), arrays_->values.data(), data_type<T>()}) {}

    [[nodiscard]] Count bytes() const override { return bytes_of(first_, arrays_->columns, arrays_->values); }
    void multiply(const T* x, T* y) const override { product_.multiply(x, y); }

private:
    SharedCsr<T> arrays_;
    DeviceArray<Index> rows_;
    const DeviceArray<Index>& first_;
    LibraryProduct<T> product_;
};

template <class T>
class DeviceEll final : public DeviceForm<T> {
public:
    DeviceEll(Context& context, const EllForm<T>& host)
        : context_(context),
          rows_(host.rows),
          row_length_(context.upload(host.row_length)),
          columns_(context.upload(host.columns)),
          values_(context.upload(host.values)) {}

    [[nodiscard]] Count bytes() const override { return bytes_of(row_length_, columns_, values_); }

    void multiply(const T* x, T* y) const override {
        Kernels<T>::multiply(context_, EllView<T>{rows_, row_length_.data(), columns_.data(), values_.data()},
                             x, y);
    }

private:
    Context& context_;
    Index rows_;
    DeviceArray<Index> row_length_;
    DeviceArray<Index> columns_;
    DeviceArray<T> values_;
};

template <class T>
class DeviceSell final : public DeviceForm<T> {
public:
    DeviceSell(Context& context, const DeviceCsr<T>& csr, const Buffer<Index>& slice_start, Index height)
        : context_(context),
          slice_start_(context.upload(slice_start)),
          columns_(slice_start.back()),
          values_(slice_start.back()),
          view_{csr.rows, height, slice_start_.data(), columns_.data(), values_.data()} {
        Kernels<T>::fill_slices(context, csr.view(), view_);
        context.synchronize();
    }

    [[nodiscard]] Count bytes() const override { return bytes_of(slice_start_, columns_, values_); }
    void multiply(const T* x, T* y) const override { Kernels<T>::multiply(context_, view_, x, y); }
    [[nodiscard]] const SellView<T>* slices() const override { return &view_; }

private:
    Context& context_;
    DeviceArray<Index> slice_start_;
    DeviceArray<Index> columns_;
    DeviceArray<T> values_;
    SellView<T> view_;
};

template <class T>
class DeviceBsr final : public DeviceForm<T> {
public:
    DeviceBsr(Context& context, const BsrForm<T>& host)
        : context_(context),
          rows_(host.source->rows),
          block_start_(context.upload(host.blocks.row_start)),
          block_column_(context.upload(host.blocks.columns)),
          values_(context.upload(host.values)),
          view_{host.block_rows, host.block_cols, block_start_.data(), block_column_.data(), values_.data()} {
    }

    [[nodiscard]] Count bytes() const override { return bytes_of(block_start_, block_column_, values_); }
    void multiply(const T* x, T* y) const override { Kernels<T>::multiply(context_, rows_, view_, x, y); }

private:
    Context& context_;
    Index rows_;
    DeviceArray<Index> block_start_;
    DeviceArray<Index> block_column_;
    DeviceArray<T> values_;
    BsrView<T> view_;
};

template <class T>
SharedForm<T> derive_on_device(Context& context, const Pattern& pattern, const Storage& storage,
                               const SharedCsr<T>& csr) {
    if (storage.format == Format::sell) {
        return std::make_shared<DeviceSell<T>>(context, *csr, slice_starts(pattern, storage.slice_height),
                                               storage.slice_height);
    }
    DeviceArray<Index> rows;
    if (storage.format == Format::coo) {
        rows = DeviceArray<Index>(csr->nnz);
        check(cusparseXcsr2coo(context.sparse(), csr->row_start.data(), csr->nnz, csr->rows, rows.data(),
                               CUSPARSE_INDEX_BASE_ZERO),
              "converting to COO");
        context.synchronize();
    }
    return std::make_shared<DeviceCompressed<T>>(context, storage.format, csr, std::move(rows));
}

template <class T>
SharedForm<T> upload_form(Context& context, const Form<T>& host) {
    if (const auto* ell = std::get_if<EllForm<T>>(&host.arrays)) {
        return std::make_shared<DeviceEll<T>>(context, *ell);
    }
    if (const auto* bsr = std::get_if<BsrForm<T>>(&host.arrays)) {
        return std::make_shared<DeviceBsr<T>>(context, *bsr);
    }
    const Csr<T>& transposed = std::get<CscForm<T>>(host.arrays).transposed;
    return std::make_shared<DeviceCompressed<T>>(context, Format::csc,
                                                 std::make_shared<DeviceCsr<T>>(context, transposed));
}

} // namespace

template <class T>
SharedForm<T> make_device_form(Context& context, const Matrix& a, const Storage& storage,
                               const std::function<SharedCsr<T>()>& resident, Timings& timings) {
    if (storage.format != Format::csr) {
        const std::string why = why_not_fit(a.pattern(), storage, forecast(a.pattern(), storage),
                                            scalar_type_of<T>, free_device_memory());
        if (!why.empty()) {
            throw MemoryError(why);
        }
    }
    if (storage.format == Format::coo || storage.format == Format::csr || storage.format == Format::sell) {
        const SharedCsr<T> csr = resident();
        return timings.measure(Phase::convert,
                               [&] { return derive_on_device(context, a.pattern(), storage, csr); });
    }
    const Form<T> host = timings.measure(Phase::convert, [&] { return Form<T>(a.as<T>(), storage); });
    return timings.measure(Phase::upload, [&] { return upload_form(context, host); });
}

Storage storage_for_solving(const Pattern& pattern) {
    // One thread walks a whole row, so a long row holds everything up, and padding is read like any entry.
    constexpr Index longest_for_one_thread = 512;
    constexpr Count fits_in_cache = 1'000'000;
    const Storage sliced{.format = Format::sell};
    const Count slots = forecast(pattern, sliced).slot_count;
    const bool even = slots <= std::max(fits_in_cache, Count{pattern.nnz()} * 3 / 2) && slots <= max_index;
    return even && pattern.longest_row(0, pattern.rows) <= longest_for_one_thread ? sliced : Storage{};
}

#define INSTANTIATE(T)                                                                                       \
    template SharedForm<T> make_device_form(Context&, const Matrix&, const Storage&,                         \
                                            const std::function<SharedCsr<T>()>&, Timings&);
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)

} // namespace sparsescope::gpu
