#include "engine/io/formats/formats.hpp"

#include "engine/core/text.hpp"
#include "engine/io/raw_arrays.hpp"
#include "engine/io/text/number_table.hpp"

namespace sparsescope {
namespace {

class Gatherer {
public:
    void add(const NumberTable& part) {
        const bool empty = part.opening.empty() && part.lines() == 1;
        const Buffer<Count> ranges = whole_indices(part.opening.empty() ? part.first_line() : part.opening);
        const bool vector = ranges.size() == 2;
        if (vector ? !part.opening.empty() : ranges.size() != 4 || (!empty && part.width() != 3)) {
            refuse("Its lines are not those of a hypre matrix or vector.");
        }
        const Count first_row = ranges[0];
        const Count last_row = ranges[1];
        if (ranks_++ == 0) {
            first_row_ = first_row;
            first_column_ = vector ? 0 : ranges[2];
        }
        if (last_row >= first_row) { // A rank may own nothing.
            if (first_row != first_row_ + raw_.rows) {
                refuse("Its rows start at {}, but those of the ranks before it end at {}.", first_row,
                       first_row_ + raw_.rows - 1);
            }
            raw_.rows = last_row + 1 - first_row_;
        }
        raw_.cols = vector ? 1 : std::max(raw_.cols, ranges[3] + 1 - first_column_);
        if (!empty) {
            add_entries(part, vector);
        }
    }

    [[nodiscard]] int ranks() const { return ranks_; }

    Matrix finish(Warnings& warnings, const Monitor& monitor) {
        if (!raw_.column.empty() && std::ranges::max(raw_.column) >= raw_.cols) {
            refuse(
                "An entry lies beyond the columns that the {} own. The file of a later rank may be missing.",
                format_count(ranks_, "rank", "ranks"));
        }
        raw_.values = Vector(std::move(values_));
        return from_coordinates(raw_, warnings, monitor);
    }

private:
    void add_entries(const NumberTable& part, bool vector) {
        const Buffer<Count> rows = part.columns[0].indices();
        const Buffer<Count> columns =
            vector ? Buffer<Count>(rows.size(), first_column_) : part.columns[1].indices();
        if (!part.columns.back().imaginary.empty()) {
            refuse("Its values are not real numbers.");
        }
        for (std::size_t k = vector ? 1 : 0; k < rows.size(); ++k) { // A vector's first line is its range.
            raw_.row.push_back(rows[k] - first_row_);
            raw_.column.push_back(columns[k] - first_column_);
            values_.push_back(part.columns.back().real[k]);
        }
    }

    RawArrays raw_;
    Buffer<double> values_;
    Count first_row_ = 0;
    Count first_column_ = 0;
    int ranks_ = 0;
};

} // namespace

bool is_hypre_part(const std::filesystem::path& path, const Input& input) {
    const std::string extension = path.extension().string();
    if (extension.size() != 6 || extension.find_first_not_of(".0123456789") != std::string::npos) {
        return false;
    }
    const std::string head = TextReader::decoded_head(input);
    const auto ranges = numbers_in(trim(std::string_view(head).substr(0, head.find('\n'))));
    return ranges && (ranges->size() == 2 || ranges->size() == 4);
}

Contents read_hypre(const std::filesystem::path& any_part, const ReadOptions& options,
                    const Monitor& monitor) {
    Contents contents;
    Gatherer gatherer;
    const int given_rank = std::stoi(any_part.extension().string().substr(1));
    for (std::filesystem::path part = any_part;;) {
        part.replace_extension(fmt::format(".{:05}", gatherer.ranks()));
        if (std::error_code ignored;
            gatherer.ranks() > given_rank && !std::filesystem::exists(part, ignored)) {
            break;
        }
        try {
            Input input(open_file(part));
            TextReader text(input);
            gatherer.add(read_number_table(text,
                                           {.decimal_mark = options.decimal_mark, .labels = Labels::none},
                                           contents.warnings, monitor));
        } catch (const InputError& error) {
            refuse("In {}: {}", part.filename().string(), error.what());
        }
    }
    contents.format = "hypre, from " + format_count(gatherer.ranks(), "rank", "ranks");
    contents.matrix = gatherer.finish(contents.warnings, monitor);
    return contents;
}

} // namespace sparsescope
