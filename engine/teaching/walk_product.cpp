#include "engine/api/product.hpp"
#include "engine/core/build_rows.hpp"
#include "engine/teaching/array_figure.hpp"
#include "engine/teaching/topics.hpp"

#include <set>

// The textbook kernel for each format. A warp's lanes move in step, and memory comes in segments.

namespace sparsescope::teaching {
namespace {

constexpr Index segment_bytes = 32;

/// What the lanes of one warp read at one time.
struct Round {
    Index warp = 0;
    std::vector<std::optional<Read>> lanes{};
    bool by_entry = false;
};

std::vector<Round> schedule(const Anatomy& anatomy, const Stage& stage) {
    const Format format = stage.storage.format;
    // By kernel, warp and turn.
    std::map<std::tuple<bool, Index, Index>, Round> rounds;
    for (const Read& read : anatomy.reads()) {
        const bool by_entry =
            format == Format::coo || anatomy.arrays()[read.value.array].name == "tail_values";
        Index thread = by_entry ? read.value.slot : read.line;
        Index turn = by_entry ? 0 : read.turn;
        if (format == Format::csr && stage.shares_rows) {
            thread = read.line * stage.lanes + turn % stage.lanes;
            turn /= stage.lanes;
        }
        Round& round = rounds[{by_entry, thread / stage.lanes, turn}];
        round.warp = thread / stage.lanes;
        round.by_entry = by_entry;
        round.lanes.resize(stage.lanes);
        round.lanes[thread % stage.lanes] = read;
    }
    std::vector<Round> ordered;
    ordered.reserve(rounds.size());
    for (auto& [when, round] : rounds) {
        ordered.push_back(std::move(round));
    }
    return ordered;
}

std::string_view describe_threads(const Stage& stage) {
    switch (stage.storage.format) {
    case Format::coo:
        return "each thread takes one entry, and adds its product to y atomically";
    case Format::csc:
        return "each thread takes one column, and adds its products to y atomically";
    case Format::hyb:
        return "each thread takes one row of the ELL part, and then one entry of the COO part";
    case Format::sellcs:
        return "each thread takes one row, in the sorted order";
    default:
        return stage.storage.format == Format::csr && stage.shares_rows
                   ? "each warp takes one row, and its lanes add up their products"
                   : "each thread takes one row";
    }
}

class Multiplier {
public:
    explicit Multiplier(const Assignment& task) : task_(task), anatomy_(task.matrix, task.stage.storage) {
        Grid grid = grid_of(anatomy_);
        for (Tile& tile : grid.tiles) {
            tile.hue = Tile::no_hue;
        }
        Shelf memory = shelf_of(anatomy_, grid, task.stage.base);
        memory.title += fmt::format(" in memory, in segments of {} bytes", segment_bytes);
        memory.bytes.reset();
        for (std::size_t k = 0; k < memory.strips.size(); ++k) {
            Strip& strip = memory.strips[k];
            strip.breaks.clear();
            if (anatomy_.arrays()[k].holds != Holds::values) {
                strip.tiles.clear(); // The indices are read in the same way.
            }
            for (Index slot = 0; slot < std::ssize(strip.tiles); slot += per_segment()) {
                strip.breaks.push_back(slot);
            }
        }
        x_ = build_rows<double>(task.matrix.cols(), 1, [](Index j, const auto& emit) { emit(0, j + 1.0); });
        const Strip lanes{"slot read", std::vector<Tile>(task.stage.lanes, {Look::pending}), {}, true};
        figure_ = {task.stage.base,
                   {grid},
                   {memory,
                    {"The lanes of a warp", {lanes}},
                    {"Vectors",
                     {Strip::of("x", x_.values()),
                      Strip::of("y", Vector(Buffer<double>(task.matrix.rows(), 0.0)))}}}};
    }

    Walkthrough run() && {
        walk_.frames = {{fmt::format("For y = A x, {}; the {} threads of a warp move in step.",
                                     describe_threads(task_.stage), task_.stage.lanes),
                         figure_}};
        walk_.measures = {{"rounds", 0}, {"segments", 0}, {"idle", 0}};
        for (const Round& round : schedule(anatomy_, task_.stage)) {
            play(round);
        }
        finish();
        return std::move(walk_);
    }

private:
    [[nodiscard]] Index per_segment() const { return segment_bytes / (task_.matrix.is_complex() ? 16 : 8); }
    static std::vector<Tile>& y_of(Figure& figure) { return figure.shelves.back().strips.back().tiles; }

    void show_read(Figure& shown, Index lane, const Read& read) {
        Tile& value = shown.shelves[0].strips[read.value.array].tiles[read.value.slot];
        Tile& cell = shown.grids[0].at(read.cell);
        value.stress = cell.stress = Stress::focus;
        value.hue = cell.hue = lane;
        shown.shelves[1].strips[0].tiles[lane] = {value.look == Look::padding ? Look::padding : Look::entry,
                                                  read.value.slot + figure_.base,
                                                  {},
                                                  lane};
        shown.shelves[2].strips[0].tiles[read.cell.column].stress = Stress::involved;
        std::optional<Complex>& sum = y_of(figure_)[read.cell.row].number;
        *sum += *value.number * x_.values()[read.cell.column];
        y_of(shown)[read.cell.row] = {Look::entry, sum, {}, Tile::no_hue, Stress::involved};
        if (Tile& passed = figure_.grids[0].at(read.cell); passed.look == Look::entry) {
            passed.look = Look::done;
        }
    }

    void play(const Round& round) {
        Figure shown = figure_;
        shown.shelves[1].title = fmt::format(
            "The lanes of warp {}{}", round.warp + figure_.base,
            round.by_entry && task_.stage.storage.format == Format::hyb ? ", on the COO part" : "");
        std::set<Index> segments;
        Index reading = 0;
        Index zeros = 0;
        for (Index lane = 0; lane < task_.stage.lanes; ++lane) {
            if (const std::optional<Read>& read = round.lanes[lane]) {
                show_read(shown, lane, *read);
                segments.insert(read->value.slot / per_segment());
                ++reading;
                zeros += anatomy_.at(read->value).padding ? 1 : 0;
            } else {
                shown.shelves[1].strips[0].tiles[lane] = {Look::done, {}, "idle"};
            }
        }
        const int array = (*std::ranges::find_if(round.lanes, &std::optional<Read>::has_value))->value.array;
        std::vector<Tile>& values = shown.shelves[0].strips[array].tiles;
        for (Index slot = 0; slot < std::ssize(values); ++slot) {
            if (segments.contains(slot / per_segment())) {
                values[slot].stress = std::max(values[slot].stress, Stress::involved);
            }
        }
        walk_.frames.push_back({count(reading, zeros, std::ssize(segments)), std::move(shown)});
    }

    /// Adds a round to the measures, and describes it.
    std::string count(Index reading, Index zeros, Count segments) {
        const Index idle = task_.stage.lanes - reading;
        ++walk_.measures["rounds"];
        walk_.measures["segments"] += segments;
        walk_.measures["idle"] += idle;
        const Index fewest = divide_up(reading, per_segment());
        return fmt::format(
            "{} from {}{}{}{}.", format_count(reading, "lane reads", "lanes read"),
            format_count(segments, "segment", "segments"),
            reading == 1         ? ""
            : segments <= fewest ? ", which is fully coalesced"
                                 : fmt::format(", where {} could hold them all", fewest),
            zeros > 0 ? fmt::format("; {} only padding", format_count(zeros, "finds", "find")) : "",
            idle > 0 ? fmt::format("; {}", format_count(idle, "lane idles", "lanes idle")) : "");
    }

    void finish() {
        MultiplyRequest request;
        request.storage = anatomy_.storage();
        request.x = x_;
        request.execution = task_.execution;
        const MultiplyResult result = multiply(task_.engine, task_.matrix, request, task_.monitor);
        if (!is_good(result.status)) {
            refuse("The product failed its check.");
        }
        walk_.run = result.run;
        const Csr<Complex> y = result.y.as<Complex>();
        for (Index i = 0; i < task_.matrix.rows(); ++i) {
            y_of(figure_)[i].number = y.at(i, 0);
        }
        walk_.frames.push_back(
            {fmt::format("y is complete after {}, which fetched {} of values and left a lane idle {}.",
                         format_count(walk_.measures["rounds"], "round", "rounds"),
                         format_count(walk_.measures["segments"], "segment", "segments"),
                         format_count(walk_.measures["idle"], "time", "times")),
             figure_});
    }

    const Assignment& task_;
    Anatomy anatomy_;
    Matrix x_;
    Figure figure_;
    Walkthrough walk_;
};

} // namespace

Walkthrough walk_product(const Assignment& task) {
    return Multiplier(task).run();
}

} // namespace sparsescope::teaching
