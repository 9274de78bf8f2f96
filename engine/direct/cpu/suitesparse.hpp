#pragma once

#include "engine/core/parallel.hpp"
#include "engine/core/triplets.hpp"

#include <cholmod.h>

// Owners and conversions for SuiteSparse. Its 32-bit interface gives out long before memory does.
namespace sparsescope {

using Long = std::int64_t;

/// Makes SuiteSparse's large allocations fail if the memory is not there. The system would grant them, and
/// end the process later.
void watch_suitesparse_memory();

/// CHOLMOD's settings, statistics and workspace. It must outlive all that it owns.
class Cholmod {
public:
    Cholmod();
    Cholmod(const Cholmod&) = delete;
    Cholmod& operator=(const Cholmod&) = delete;
    ~Cholmod();

    cholmod_common* get() { return &common_; }
    cholmod_common* operator->() { return &common_; }

    /// Throws if the last call failed. Warnings pass.
    void check() const;

    /// Takes over what the last call made, and checks that call. `release` is like cholmod_l_free_dense.
    template <class Object>
    std::shared_ptr<Object> own(Object* made, int (*release)(Object**, cholmod_common*)) {
        std::shared_ptr<Object> owner(made, [this, release](Object* object) { release(&object, &common_); });
        check();
        return owner;
    }

private:
    cholmod_common common_{};
};

template <class T>
inline constexpr int cholmod_type = is_complex<T> ? CHOLMOD_COMPLEX : CHOLMOD_REAL;

/// A matrix in compressed columns.
template <class T>
struct LongColumns {
    Index rows;
    Index cols;
    Buffer<Long> starts;
    Buffer<Long> indices;
    Buffer<T> values;

    /// The conjugate transpose of `a`, whose columns are the rows of `a`.
    static LongColumns adjoint_of(const Matrix& a) {
        const Pattern& pattern = a.pattern();
        LongColumns columns{a.cols(),
                            a.rows(),
                            {pattern.row_start.begin(), pattern.row_start.end()},
                            Buffer<Long>(std::max(a.nnz(), 1)),
                            Buffer<T>(std::max(a.nnz(), 1))};
        const SharedBuffer<T> source = a.values().as<T>();
        parallel_for(a.nnz(), [&](Index k) {
            columns.indices[k] = pattern.columns[k];
            columns.values[k] = conjugate((*source)[k]);
        });
        return columns;
    }

    /// `symmetry` is CHOLMOD's stype.
    cholmod_sparse view(int symmetry = 0) {
        cholmod_sparse a{};
        a.nrow = rows;
        a.ncol = cols;
        a.nzmax = values.size();
        a.p = starts.data();
        a.i = indices.data();
        a.x = values.data();
        a.stype = symmetry;
        a.itype = CHOLMOD_LONG;
        a.xtype = cholmod_type<T>;
        a.dtype = CHOLMOD_DOUBLE;
        a.sorted = a.packed = 1;
        return a;
    }
};

/// The library only reads it.
template <class T>
cholmod_dense dense_view(const Buffer<T>& values, Index count) {
    cholmod_dense dense{};
    dense.nrow = dense.d = values.size() / count;
    dense.ncol = count;
    dense.nzmax = values.size();
    dense.x = const_cast<T*>(values.data());
    dense.xtype = cholmod_type<T>;
    dense.dtype = CHOLMOD_DOUBLE;
    return dense;
}

template <class T>
Buffer<T> copy_of(const cholmod_dense& dense) {
    const auto* const values = static_cast<const T*>(dense.x);
    return {values, values + dense.nrow * dense.ncol};
}

/// From packed columns. `visit(i, j, value)` may change each value.
template <class T, class Visit>
Matrix from_columns(const cholmod_sparse& a, const Visit& visit) {
    const auto* const starts = static_cast<const Long*>(a.p);
    const auto count = static_cast<std::size_t>(starts[a.ncol]);
    Triplets<T> triplets{static_cast<Index>(a.nrow), static_cast<Index>(a.ncol), Buffer<Index>(count),
                         Buffer<Index>(count), Buffer<T>(count)};
    parallel_for(triplets.cols, [&](Index j) {
        for (Long k = starts[j]; k < starts[j + 1]; ++k) {
            triplets.row[k] = static_cast<Index>(static_cast<const Long*>(a.i)[k]);
            triplets.column[k] = j;
            triplets.value[k] = static_cast<const T*>(a.x)[k];
            visit(triplets.row[k], j, triplets.value[k]);
        }
    });
    return assemble(std::move(triplets));
}

} // namespace sparsescope
