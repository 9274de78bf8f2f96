#pragma once

#include "engine/storage/stored_matrix.hpp"

namespace sparsescope {

/// y = A x on the CPU, with the widest vector instructions that it has. Not for CSC.
template <class T>
struct HostProduct {
    static void run(const StoredMatrix<T>& form, const T* x, T* y);
    /// Only the rows in [begin, end), on this thread.
    static void run_rows(const DiaView<T>& a, const T* x, T* y, Index begin, Index end);
};

/// "AVX-512", "AVX2" or "baseline".
std::string_view vector_instructions();

} // namespace sparsescope
