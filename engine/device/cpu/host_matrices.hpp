#pragma once

#include "engine/core/cache.hpp"
#include "engine/core/timings.hpp"
#include "engine/storage/choice.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope {

/// What the CPU keeps of each matrix between jobs.
class HostMatrices {
public:
    MatrixCache cache{available_memory() / 4};

    template <class T>
    std::shared_ptr<StoredMatrix<T>> stored(const Matrix& a, const Storage& storage, Timings& timings,
                                            const Monitor& monitor) {
        const auto convert = [&] {
            monitor.report("Converting");
            return timings.measure(Phase::convert, [&] {
                require_fit(a, storage, scalar_type_of<T>, available_memory());
                return std::make_shared<StoredMatrix<T>>(HostStorage<T>::build(a.as<T>(), storage));
            });
        };

        // A cached item that shared the matrix's own values would keep them alive for ever.
        const bool shares_values = std::is_same_v<T, Wide<T>> && is_complex<T> == a.is_complex() &&
                                   (storage.format == Format::csr || storage.format == Format::coo);
        return shares_values ? cache.with_room(convert)
                             : cache.get<StoredMatrix<T>>(a, storage_name(storage), convert);
    }

    /// By diagonals if the matrix suits them, and otherwise in CSR.
    template <class T>
    std::shared_ptr<StoredMatrix<T>> for_solving(const Matrix& a, Timings& timings, const Monitor& monitor) {
        const auto diagonals = cache.get<SolvingDiagonals<T>>(a, {}, [&] {
            const auto build = [&](const Storage& storage, Count budget) {
                return HostStorage<T>::build(a.as<T>(), storage, budget);
            };
            return timings.measure(Phase::convert, [&] {
                return std::make_shared<SolvingDiagonals<T>>(a, available_memory(), build);
            });
        });
        return diagonals->form ? std::shared_ptr<StoredMatrix<T>>(diagonals, &*diagonals->form)
                               : stored<T>(a, {}, timings, monitor);
    }
};

} // namespace sparsescope
