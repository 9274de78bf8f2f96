#include "engine/core/random.hpp"
#include "engine/storage/formats.hpp"
#include "engine/teaching/array_figure.hpp"
#include "engine/teaching/topics.hpp"

#include <fmt/ranges.h>
#include <utility>

namespace sparsescope::teaching {
namespace {

/// What must be known before any entry can be placed.
std::string describe_plan(const Anatomy& anatomy) {
    const Storage& storage = anatomy.storage();
    const Matrix& matrix = anatomy.matrix();
    const auto size_of = [&](std::string_view array) {
        return anatomy.arrays()[*anatomy.find(array)].size();
    };
    switch (storage.format) {
    case Format::coo:
        return "COO needs no plan: its three arrays have one slot for each entry.";
    case Format::csr:
    case Format::csc:
        return fmt::format(
            "Count the entries of each {}: the running total of the counts will say where each starts.",
            storage.format == Format::csr ? "row" : "column");
    case Format::dia:
    case Format::sdia:
        return fmt::format("Column minus row takes {}{}, and each gets {} slots, one for every row.",
                           format_count(size_of("offsets"), "value", "different values"),
                           storage.format == Format::sdia ? " in the upper triangle" : "", matrix.rows());
    case Format::ell:
    case Format::ellr:
        return fmt::format(
            "The longest row has {0}, so every row gets {1}, and all first entries come first.",
            format_count(size_of("values") / matrix.rows(), "entry", "entries"),
            format_count(size_of("values") / matrix.rows(), "slot", "slots"));
    case Format::sell:
    case Format::sellcs:
        return fmt::format(
            "{} the rows into slices of {}, each as wide as its own longest row.",
            storage.format == Format::sell
                ? "Cut"
                : fmt::format("Sort each {} rows by length, and then cut", storage.sort_window),
            storage.slice_height);
    case Format::hyb:
        return fmt::format("Each row's first {} will go to ELL, and the other {} to COO.",
                           format_count(storage.ell_width, "entry", "entries"), size_of("tail_values"));
    case Format::bsr:
        return fmt::format(
            "Lay a grid of {} × {} blocks over the matrix: {} of them hold an entry, and are kept whole.",
            storage.block_rows, storage.block_cols, size_of("block_columns"));
    case Format::packed:
        return "Plan each 32 rows as steps, in each of which a mask says which rows have a value.";
    default:
        return fmt::format("Set aside one slot for each of the {} cells, column by column.",
                           size_of("values"));
    }
}

class Builder {
public:
    Builder(const Matrix& matrix, const Stage& stage)
        : anatomy_(matrix, stage.storage),
          base_(stage.base),
          figure_{base_, {grid_of(anatomy_)}},
          whole_(shelf_of(anatomy_, figure_.grids.front(), base_)),
          triplets_(figure_.grids.front().find(Look::entry)) {
        figure_.shelves = {{"Triplets"}, {whole_.title, whole_.strips}};
        for (Strip& strip : figure_.shelves.back().strips) {
            std::ranges::fill(strip.tiles, Tile{Look::pending});
        }
    }

    Walkthrough run() && {
        const Format format = anatomy_.storage().format;
        const bool by_columns = format == Format::csc || format == Format::dense;
        list_triplets([](Position cell) { return scramble(cell.row * 64 + cell.column); });
        show(fmt::format("The matrix arrives as {} of row, column and value, in no order.",
                         format_count(std::ssize(triplets_), "triplet", "triplets")));
        list_triplets([&](Position cell) {
            return by_columns ? std::pair(cell.column, cell.row) : std::pair(cell.row, cell.column);
        });
        show(by_columns ? "Sort them by column, and within a column by row."
                        : "Sort them by row, and within a row by column.");
        show(describe_plan(anatomy_));
        for (int array = 0; array < std::ssize(anatomy_.arrays()); ++array) {
            write_outline(array);
        }
        for (std::size_t k = 0; k < triplets_.size(); ++k) {
            place_entry(k);
        }
        finish();
        return std::move(walk_);
    }

private:
    template <class Key>
    void list_triplets(const Key& key) {
        std::ranges::sort(triplets_, {}, key);
        std::vector<Strip>& strips = figure_.shelves.front().strips;
        strips = {{"row", {}, {}, false}, {"column", {}, {}, false}, {"value", {}, {}, false}};
        for (const Position cell : triplets_) {
            const Tile& tile = figure_.grids.front().at(cell);
            strips[0].tiles.push_back({Look::entry, cell.row + base_, {}, tile.hue});
            strips[1].tiles.push_back({Look::entry, cell.column + base_, {}, tile.hue});
            strips[2].tiles.push_back(tile);
        }
    }

    Figure& show(std::string sentence) {
        return walk_.frames.emplace_back(Frame{std::move(sentence), figure_}).figure;
    }

    /// False if it was written before.
    bool write(Place place) {
        Tile& tile = figure_.shelves.back().strips[place.array].tiles[place.slot];
        return std::exchange(tile, whole_.strips[place.array].tiles[place.slot]).look == Look::pending;
    }

    void write_outline(int number) {
        const SlotArray& array = anatomy_.arrays()[number];
        for (Index slot = 0; slot < array.size() && array.is_outline(); ++slot) {
            write({number, slot});
            if (array.holds != Holds::bookkeeping) {
                Figure& shown = show(describe_slot(anatomy_, {number, slot}, base_));
                shown.shelves.back().strips[number].tiles[slot].stress = Stress::focus;
                for (const Position cell : array.contents[slot].cells) {
                    shown.grids.front().at(cell).stress = Stress::involved;
                }
            }
        }
    }

    void place_entry(std::size_t k) {
        const Position cell = triplets_[k];
        const std::vector<Place>& places = anatomy_.places_of(cell);
        std::vector<std::string> written;
        for (const Place place : places) {
            if (write(place)) {
                written.push_back(
                    fmt::format("{} = {}", name_slot(anatomy_, place, base_),
                                short_number(anatomy_.arrays()[place.array].shown(place.slot, base_))));
            }
        }
        Figure& shown = show(
            written.empty() ? fmt::format("The entry in {} needs no slot: its mirror image is in {}.",
                                          name_cell(cell, base_), name_slot(anatomy_, places.front(), base_))
                            : fmt::format("The entry in {} sets {}.", name_cell(cell, base_),
                                          fmt::join(written, " and ")));
        shown.grids.front().at(cell).stress = Stress::focus;
        for (const Place place : places) {
            shown.shelves.back().strips[place.array].tiles[place.slot].stress =
                anatomy_.arrays()[place.array].is_outline() ? Stress::involved : Stress::focus;
        }
        for (std::size_t strip = 0; strip < figure_.shelves.front().strips.size(); ++strip) {
            shown.shelves.front().strips[strip].tiles[k].stress = Stress::focus;
            figure_.shelves.front().strips[strip].tiles[k].look = Look::done;
        }
    }

    void finish() {
        Count padding = 0;
        for (int array = 0; array < std::ssize(anatomy_.arrays()); ++array) {
            const SlotArray& source = anatomy_.arrays()[array];
            for (Index slot = 0; slot < source.size(); ++slot) {
                if (source.contents[slot].padding) {
                    write({array, slot});
                    padding += source.holds == Holds::values ? 1 : 0;
                }
            }
        }
        if (padding > 0) {
            show(fmt::format("No entry came for {} of the values, which become padding: {}.", padding,
                             row_for(storage_formats(), anatomy_.storage().format).padding));
        }
        walk_.measures = {{"bytes", anatomy_.bytes().total()}, {"padding", padding}};
        show(fmt::format("{} is complete, in {} bytes.", whole_.title,
                         format_count(anatomy_.bytes().total())));
    }

    Anatomy anatomy_;
    int base_;
    Figure figure_;
    Shelf whole_;
    std::vector<Position> triplets_;
    Walkthrough walk_;
};

} // namespace

Walkthrough walk_build(const Matrix& matrix, const Stage& stage) {
    return Builder(matrix, stage).run();
}

} // namespace sparsescope::teaching
