#pragma once

#include "engine/storage/packed_build.hpp"
#include "engine/storage/stored_matrix.hpp"

namespace sparsescope {

/// Builds one of the formats that both sides convert to with the same code: all but COO, CSR, CSC and BSR.
/// `a` lies in the space, and `pattern` is its pattern on the host.
template <class Where, class T>
AnyView<T> build_view(Where& space, const CsrView<T>& a, const Pattern& pattern, const Storage& storage) {
    switch (storage.format) {
    case Format::dia:
    case Format::sdia:
        return build_dia(space, a, storage.format == Format::sdia);
    case Format::ell:
    case Format::ellr:
        return build_ell(space, a, pattern.longest_row(0, pattern.rows), storage.format == Format::ellr);
    case Format::sell:
    case Format::sellcs:
        return build_sell(space, a, pattern, storage);
    case Format::hyb:
        return build_hyb(space, a, storage.ell_width);
    case Format::packed:
        return packed::build(space, a);
    case Format::dense:
        return build_dense(space, a);
    default:
        throw std::logic_error("Each back end builds this format by itself.");
    }
}

} // namespace sparsescope
