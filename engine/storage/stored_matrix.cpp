#include "engine/core/timings.hpp"
#include "engine/storage/build.hpp"
#include "engine/storage/entries.hpp"
#include "engine/storage/host_product.hpp"

namespace sparsescope {
namespace {

template <class T>
CsrView<T> share_arrays(HostSpace& space, const Csr<T>& a, Format format) {
    share_compressed(space, view_of(a), format, std::make_shared<Csr<T>>(a));
    return view_of(a);
}

template <class T>
AnyView<T> build_on_host(HostSpace& space, const Csr<T>& a, const Storage& storage) {
    switch (storage.format) {
    case Format::coo: {
        const SharedBuffer<Index> rows = share(expand_rows(*a.pattern));
        space.share<Index>("row_indices", {rows, rows->data()}, std::ssize(*rows));
        const CsrView<T> csr = share_arrays(space, a, Format::coo);
        return CooView<T>{csr.rows, csr.cols, csr.nnz, rows->data(), csr.columns, csr.values};
    }
    case Format::csr:
        return share_arrays(space, a, Format::csr);
    case Format::csc:
        return CscView<T>{
            share_arrays(space, transpose(Matrix(a.pattern, Vector(*a.values))).as<T>(), Format::csc)};
    case Format::bsr:
        return build_bsr(space, a, storage);
    default:
        return build_view(space, view_of(a), *a.pattern, storage);
    }
}

template <class T>
StoredEntries<T> read_on_host(const StoredMatrix<T>& form, const Csr<T>& source) {
    HostSpace space;
    return std::visit([&](const auto& view) { return read_entries<T>(space, view, view_of(source)); },
                      form.view);
}

} // namespace

template <class T>
StoredMatrix<T> HostStorage<T>::build(const Csr<T>& a, const Storage& storage, Count budget) {
    const Stopwatch watch;
    HostSpace space(budget);
    const AnyView<T> view = build_on_host(space, a, storage);
    return {storage, view, std::move(space.built), watch.seconds()};
}

template <class T>
Matrix HostStorage<T>::restore(const StoredMatrix<T>& form, const Csr<T>& source) {
    return assemble(read_on_host(form, source).triplets);
}

template <class T>
Triplets<T> HostStorage<T>::entries(const StoredMatrix<T>& form, const Csr<T>& source) {
    const StoredEntries<T> found = read_on_host(form, source);
    Buffer<Index> order(found.slot.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Index k) { return found.slot[k]; });
    Triplets<T> sorted{found.triplets.rows, found.triplets.cols};
    sorted.reserve(std::ssize(order));
    for (const Index k : order) {
        sorted.add(found.triplets.row[k], found.triplets.column[k], found.triplets.value[k]);
    }
    return sorted;
}

template <class T>
void HostStorage<T>::multiply(const StoredMatrix<T>& form, const Product<T>& product) {
    if (is_simple(form, product) && form.storage.format != Format::csc) {
        HostProduct<T>::run(form, product.x, product.y);
        return;
    }
    HostSpace space;
    std::visit([&](const auto& view) { general_product(space, view, product); }, form.view);
}

SPARSESCOPE_INSTANTIATE(HostStorage)

} // namespace sparsescope
