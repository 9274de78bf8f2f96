#pragma once

#include "engine/device/cuda/context.hpp"
#include "engine/storage/stored_matrix.hpp"

namespace sparsescope::gpu {

inline constexpr std::string_view default_algorithm = "cusparse";
inline constexpr std::string_view first_algorithm = "cusparse-alg1";
inline constexpr std::string_view second_algorithm = "cusparse-alg2";

/// SpMV takes BSR from CUDA 13 on.
inline constexpr bool has_generic_block_product = CUDART_VERSION >= 13000;

/// cuSPARSE's SpMV and SpMM.
template <class T>
struct LibraryProduct {
    /// For products like `model`, whose vectors are ignored. The result has a buffer that holds state, and is
    /// its own.
    static std::function<void(const Product<T>&)> prepare(Context& context, const StoredMatrix<T>& form,
                                                          const Product<T>& model,
                                                          std::string_view algorithm);
};

} // namespace sparsescope::gpu
