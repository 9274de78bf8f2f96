#pragma once

#include "engine/storage/storage.hpp"
#include "engine/teaching/figure.hpp"

// A format's real arrays, and which slots serve which cell.

namespace sparsescope {

struct Place {
    int array = 0;
    Index slot = 0;

    bool operator==(const Place&) const = default;
};

enum class Holds {
    values,
    rows,
    columns,
    pointers, ///< Slots of other arrays.
    lengths,
    offsets,
    order,
    bookkeeping, ///< Of packed slices.
};

struct Slot {
    Complex number{}; ///< As the engine holds it, counting from 0.
    bool padding = false;
    std::vector<Position> cells{};
};

struct SlotArray {
    std::string name{};
    Holds holds = Holds::values;
    Count slot_bytes = 0;
    std::vector<Slot> contents{};
    std::vector<Index> breaks{}; ///< The slots that start a row, a diagonal, a block or the like.

    [[nodiscard]] Index size() const { return static_cast<Index>(contents.size()); }
    /// The number in a slot, where rows, columns and slots count from `base`.
    [[nodiscard]] Complex shown(Index slot, int base) const;
    /// Whether one slot tells about many entries.
    [[nodiscard]] bool is_outline() const { return holds >= Holds::pointers; }
};

/// One value that a product reads.
struct Read {
    Index line; ///< The row, unless the format has its own order or goes by columns.
    Index turn; ///< Lines that are read side by side take equal turns together.
    Position cell;
    Place value;
};

class Anatomy {
public:
    /// Converts on the CPU. Refuses a storage that cannot hold the matrix.
    Anatomy(const Matrix& matrix, const Storage& storage);

    [[nodiscard]] const Matrix& matrix() const { return matrix_; }
    [[nodiscard]] const Storage& storage() const { return storage_; }
    [[nodiscard]] const std::vector<SlotArray>& arrays() const { return arrays_; }
    /// Line by line. Padding is among them where it is zeros.
    [[nodiscard]] const std::vector<Read>& reads() const { return reads_; }
    [[nodiscard]] const Slot& at(Place place) const { return arrays_[place.array].contents[place.slot]; }
    [[nodiscard]] std::optional<int> find(std::string_view array) const;

    /// A cell without an entry has a place only if it is stored as padding.
    [[nodiscard]] const std::vector<Place>& places_of(Position cell) const {
        return places_[cell.row * matrix_.cols() + cell.column];
    }
    /// The slots from where a pointer points up to where the next one does.
    [[nodiscard]] std::vector<Place> span_of(Place pointer) const;
    [[nodiscard]] ByteShares bytes() const;

private:
    friend class Dissection;

    Matrix matrix_;
    Storage storage_;
    std::vector<SlotArray> arrays_;
    std::vector<Read> reads_;
    std::vector<std::vector<Place>> places_;
};

} // namespace sparsescope
