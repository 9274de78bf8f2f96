#include "engine/teaching/anatomy.hpp"

#include "engine/core/table.hpp"
#include "engine/storage/formats.hpp"
#include "engine/storage/stored_matrix.hpp"
#include <numeric>

namespace sparsescope {
namespace {

Holds holds_of(std::string_view name) {
    for (const auto& [ending, holds] : {std::pair("values", Holds::values),
                                        {"columns", Holds::columns},
                                        {"row_indices", Holds::rows},
                                        {"tail_rows", Holds::rows},
                                        {"_start", Holds::pointers},
                                        {"row_length", Holds::lengths},
                                        {"offsets", Holds::offsets},
                                        {"row_order", Holds::order}}) {
        if (name.ends_with(ending)) {
            return holds;
        }
    }
    return Holds::bookkeeping;
}

template <class T>
Complex element_at(const NamedArray& array, Count k) {
    const auto read = [&]<class U>(U /*kind*/) { return static_cast<const U*>(array.data.get())[k]; };
    if (array.element.kind == 'f' || array.element.kind == 'c') {
        return read(T{});
    }
    if (array.element.kind == 'u') {
        return read(packed::Mask{});
    }
    return array.element.bytes == sizeof(Index) ? read(Index{}) : read(packed::Near{});
}

} // namespace

/// Follows a view's own walk, and notes which slots it needs for each cell.
class Dissection {
public:
    template <class T>
    Dissection(Anatomy& anatomy, const StoredMatrix<T>& form) : anatomy_(anatomy) {
        for (const NamedArray& array : form.set.arrays) {
            SlotArray& copy = anatomy.arrays_.emplace_back(
                SlotArray{std::string(array.name), holds_of(array.name), array.element.bytes});
            for (Count k = 0; k < array.count; ++k) {
                const Complex number = element_at<T>(array, k);
                // A value is padding until an entry claims it.
                copy.contents.push_back(
                    {number, copy.holds == Holds::values ||
                                 (copy.holds == Holds::columns && number.real() == padding_column)});
            }
        }
        std::visit([this](const auto& view) { this->trace(view); }, form.view);
    }

private:
    Place place(std::string_view array, Count slot) const {
        return {anatomy_.find(array).value(), static_cast<Index>(slot)};
    }

    void link(Position cell, Place to) {
        std::vector<Place>& places = anatomy_.places_[cell.row * anatomy_.matrix_.cols() + cell.column];
        Slot& slot = anatomy_.arrays_[to.array].contents[to.slot];
        places.push_back(to);
        slot.cells.push_back(cell);
    }

    /// `indices` are the slots that say where the value belongs.
    void note(const Read& read, const std::vector<Place>& indices) {
        anatomy_.reads_.push_back(read);
        link(read.cell, read.value);
        if (anatomy_.matrix_.pattern().find(read.cell.row, read.cell.column) != Pattern::absent) {
            anatomy_.arrays_[read.value.array].contents[read.value.slot].padding = false;
            for (const Place index : indices) {
                link(read.cell, index);
            }
        }
    }

    /// Calls `take(read)` for each slot of each line, with the turns counted along the line.
    template <class View, class Take>
    void walk(const View& view, std::string_view values, const Take& take) {
        for (Index line = 0; line < view.rows; ++line) {
            Index turn = 0;
            view.walk(line, [&](Index i, Index j, auto /*value*/, Count slot) {
                take(Read{line, turn++, {i, j}, place(values, slot)});
            });
        }
    }

    void break_every(Index period, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names) {
            SlotArray& array = anatomy_.arrays_[anatomy_.find(name).value()];
            for (Index slot = period; slot < array.size(); slot += period) {
                array.breaks.push_back(slot);
            }
        }
    }

    void break_at(const Index* starts, Index count, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names) {
            anatomy_.arrays_[anatomy_.find(name).value()].breaks.assign(starts, starts + count);
        }
    }

    template <class T>
    void trace(const CooView<T>& view, std::string_view rows = "row_indices",
               std::string_view columns = "columns", std::string_view values = "values") {
        walk(view, values, [&](const Read& read) {
            note(read, {place(rows, read.value.slot), place(columns, read.value.slot)});
        });
    }

    template <class T>
    void trace(const CsrView<T>& view, bool flipped = false) {
        const std::string_view indices = flipped ? "row_indices" : "columns";
        walk(view, "values", [&](Read read) {
            read.cell = flipped ? Position{read.cell.column, read.cell.row} : read.cell;
            note(read,
                 {place(flipped ? "column_start" : "row_start", read.line), place(indices, read.value.slot)});
        });
        break_at(view.row_start, view.rows, {indices, "values"});
    }

    template <class T>
    void trace(const CscView<T>& view) {
        trace(view.transposed, true);
    }

    template <class T>
    void trace(const DiaView<T>& view) {
        walk(view, "values", [&](Read read) {
            const Index diagonal = read.value.slot / view.rows;
            read.turn = 2 * diagonal + (view.mirrored && read.cell.column < read.cell.row ? 1 : 0);
            note(read, {place("offsets", diagonal)});
        });
        break_every(view.rows, {"values"});
    }

    template <class T>
    void trace(const EllView<T>& view) {
        walk(view, "values", [&](const Read& read) {
            note(read, {place("columns", read.value.slot)});
            if (view.row_length != nullptr) {
                link(read.cell, place("row_length", read.line));
            }
        });
        break_every(view.rows, {"columns", "values"});
    }

    template <class T>
    void trace(const SellView<T>& view) {
        walk(view, "values", [&](const Read& read) {
            note(read, {place("slice_start", read.line / view.height), place("columns", read.value.slot)});
            if (view.row_order != nullptr) {
                link(read.cell, place("row_order", read.line));
            }
        });
        break_at(view.slice_start, divide_up(view.rows, view.height), {"columns", "values"});
    }

    template <class T>
    void trace(const HybView<T>& view) {
        trace(view.head);
        trace(view.tail, "tail_rows", "tail_columns", "tail_values");
    }

    template <class T>
    void trace(const BsrView<T>& view) {
        const Index area = view.height * view.width;
        walk(view, "values", [&](const Read& read) {
            note(read, {place("block_start", read.line / view.height),
                        place("block_columns", read.value.slot / area)});
        });
        break_every(area, {"values"});
    }

    template <class T>
    void trace(const DenseView<T>& view) {
        walk(view, "values", [&](const Read& read) { note(read, {}); });
        break_every(view.rows, {"values"});
    }

    template <class Record>
    void add_record(std::vector<Place>& places, std::string_view array, Index number) const {
        constexpr Index fields = sizeof(Record) / sizeof(Index);
        for (Index field = 0; field < fields; ++field) {
            places.push_back(place(array, number * fields + field));
        }
    }

    template <class T>
    void add_long_row(std::vector<Place>& places, const PackedView<T>& view, const Read& read) const {
        const packed::Slice slice = view.slices[read.line / packed::lanes];
        const Index number = slice.first_long + packed::rank_in(slice.long_lanes, read.line % packed::lanes);
        Index piece = view.long_rows[number].first_piece;
        while (read.value.slot >= view.pieces[piece].first_value + view.pieces[piece].length) {
            ++piece;
        }
        add_record<packed::LongRow>(places, "long_rows", number);
        add_record<packed::Piece>(places, "pieces", piece);
        places.push_back(
            place("wide", view.pieces[piece].first_wide + read.value.slot - view.pieces[piece].first_value));
    }

    /// Also sets the turn, which is the step.
    template <class T>
    void add_step(std::vector<Place>& places, const PackedView<T>& view, Read& read) const {
        const packed::Slice slice = view.slices[read.line / packed::lanes];
        const auto first_value_of = [&](Index step) {
            const std::span masks(view.masks + slice.first_mask, step);
            return std::transform_reduce(masks.begin(), masks.end(), slice.first_value, std::plus{},
                                         packed::count_lanes);
        };
        for (read.turn = 0; first_value_of(read.turn + 1) <= read.value.slot;) {
            ++read.turn;
        }
        const Index first_far = slice.strips + slice.nears();
        places.push_back(place("masks", slice.first_mask + read.turn));
        if (read.turn < slice.strips) {
            places.push_back(place("wide", slice.first_wide + read.turn));
        } else if (read.turn < first_far) {
            places.push_back(
                place("near", slice.first_near + read.value.slot - first_value_of(slice.strips)));
        } else {
            places.push_back(
                place("wide", slice.first_wide + slice.strips + read.value.slot - first_value_of(first_far)));
        }
    }

    template <class T>
    void trace(const PackedView<T>& view) {
        walk(view, "values", [&](Read read) {
            std::vector<Place> places;
            add_record<packed::Slice>(places, "slices", read.line / packed::lanes);
            if (packed::has_lane(view.slices[read.line / packed::lanes].long_lanes,
                                 read.line % packed::lanes)) {
                add_long_row(places, view, read);
            } else {
                add_step(places, view, read);
            }
            note(read, places);
        });
    }

    Anatomy& anatomy_;
};

Complex SlotArray::shown(Index slot, int base) const {
    const bool counts =
        holds == Holds::rows || holds == Holds::columns || holds == Holds::pointers || holds == Holds::order;
    return contents[slot].number + (counts && !contents[slot].padding ? base : 0.0);
}

Anatomy::Anatomy(const Matrix& matrix, const Storage& storage)
    : matrix_(matrix),
      storage_(fit_storage(storage, matrix.pattern())),
      places_(Count{matrix.rows()} * matrix.cols()) {
    matrix.visit(
        [&]<class T>(const Csr<T>& a) { const Dissection done(*this, HostStorage<T>::build(a, storage_)); });
}

std::optional<int> Anatomy::find(std::string_view array) const {
    const auto found = std::ranges::find(arrays_, array, &SlotArray::name);
    return found == arrays_.end() ? std::nullopt : std::optional(static_cast<int>(found - arrays_.begin()));
}

std::vector<Place> Anatomy::span_of(Place pointer) const {
    const SlotArray& pointers = arrays_[pointer.array];
    std::vector<Place> span;
    if (pointers.holds != Holds::pointers || pointer.slot + 1 == pointers.size()) {
        return span;
    }
    const auto begin = static_cast<Index>(at(pointer).number.real());
    const auto end = static_cast<Index>(pointers.contents[pointer.slot + 1].number.real());
    for (int array = 0; array < std::ssize(arrays_); ++array) {
        const bool blocks = storage_.format == Format::bsr && arrays_[array].holds == Holds::values;
        const Index unit = blocks ? storage_.block_rows * storage_.block_cols : 1;
        for (Index slot = begin * unit; slot < end * unit && !arrays_[array].is_outline(); ++slot) {
            span.push_back({array, slot});
        }
    }
    return span;
}

ByteShares Anatomy::bytes() const {
    ByteShares shares;
    for (const SlotArray& array : arrays_) {
        const Count padded = std::ranges::count_if(array.contents, &Slot::padding);
        shares.padding += padded * array.slot_bytes;
        (array.holds == Holds::values ? shares.values : shares.indices) +=
            (array.size() - padded) * array.slot_bytes;
    }
    return shares;
}

} // namespace sparsescope
