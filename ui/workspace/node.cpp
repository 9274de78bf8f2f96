#include "ui/workspace/node.hpp"

#include "engine/core/parallel.hpp"
#include "ui/document/qt_text.hpp"

namespace sparsescope::ui::schema {
namespace {

template <class T>
void transferPlain(Node node, T& value) {
    if (node.reading) {
        value = node.json.get<T>();
    } else {
        node.json = value;
    }
}

bool isSound(const Pattern& pattern) {
    const Buffer<Index>& starts = pattern.row_start;
    if (pattern.rows < 0 || pattern.cols < 0 || std::ssize(starts) != Count{pattern.rows} + 1 ||
        starts.front() != 0 || !std::ranges::is_sorted(starts) ||
        std::ssize(pattern.columns) != starts.back()) {
        return false;
    }
    const auto isFaulty = [&](Index i) {
        const std::span<const Index> row = pattern.row(i);
        return !row.empty() && (row.front() < 0 || row.back() >= pattern.cols ||
                                std::ranges::adjacent_find(row, std::greater_equal()) != row.end());
    };
    return parallel_find(pattern.rows, isFaulty) == pattern.rows;
}

/// Records of `width` numbers, as one array.
template <class T>
void transferFlat(Node node, Buffer<T>& flat, std::size_t width) {
    if (node.reading) {
        flat = node.arrays.take<T>(node.json.get<std::string>());
    } else if (!flat.empty()) {
        SharedBuffer<T> copy = share(flat);
        transfer(node, copy);
    }
    if (flat.size() % width != 0) {
        refuse("The array {} is cut short.", node.json.dump());
    }
}

} // namespace

void transfer(Node node, bool& value) {
    transferPlain(node, value);
}

void transfer(Node node, std::string& value) {
    if (node.reading ? !node.json.is_null() : !value.empty()) {
        transferPlain(node, value);
    }
}

// JSON has no numbers that are not finite.
void transfer(Node node, double& value) {
    using Limits = std::numeric_limits<double>;
    for (const auto& [name, special] : {std::pair("inf", Limits::infinity()),
                                        {"-inf", -Limits::infinity()},
                                        {"nan", Limits::quiet_NaN()}}) {
        if (node.reading ? node.json == name
                         : value == special || (std::isnan(value) && std::isnan(special))) {
            value = special;
            node.json = name;
            return;
        }
    }
    transferPlain(node, value);
}

void transfer(Node node, Complex& value) {
    double real = value.real();
    double imaginary = value.imag();
    node("re", real);
    node("im", imaginary);
    value = {real, imaginary};
}

void transfer(Node node, QString& value) {
    std::string text = value.toStdString();
    transfer(node, text);
    value = toQt(text);
}

void transfer(Node node, QStringList& value) {
    std::vector<QString> texts(value.begin(), value.end());
    transfer(node, texts);
    value = {texts.begin(), texts.end()};
}

void transfer(Node node, QDateTime& value) {
    QString text = value.toString(Qt::ISODate);
    transfer(node, text);
    value = QDateTime::fromString(text, Qt::ISODate);
}

void transfer(Node node, Vector& value) {
    if (!node.reading) {
        value.visit([&](const auto& values) { node.json = node.arrays.put(values, value.identity()); });
        return;
    }
    const auto name = node.json.get<std::string>();
    value = *node.arrays.once<Vector>(name, [&] {
        return name.ends_with(ArrayStore::extensionOf<Complex>()) ? Vector(node.arrays.take<Complex>(name))
                                                                  : Vector(node.arrays.take<double>(name));
    });
}

void transfer(Node node, Matrix& value) {
    std::shared_ptr<const Pattern> pattern = value.shared_pattern();
    Index rows = value.rows();
    Index cols = value.cols();
    std::string starts = node.reading ? std::string() : node.arrays.put(pattern->row_start, pattern);
    std::string columns = node.reading ? std::string() : node.arrays.put(pattern->columns, pattern);
    Vector values = value.values();
    node("rows", rows);
    node("cols", cols);
    node("row_start", starts);
    node("columns", columns);
    node("values", values);
    if (node.reading) {
        pattern = node.arrays.once<Pattern>(starts, [&] {
            return Pattern{rows, cols, node.arrays.take<Index>(starts), node.arrays.take<Index>(columns)};
        });
        if (!isSound(*pattern) || values.size() != pattern->nnz()) {
            refuse("The arrays that go with {} are no matrix in CSR.", quote(starts));
        }
        value = {pattern, values};
    }
}

void transfer(Node node, Buffer<Index>& value) {
    transferFlat(node, value, 1);
}

void transfer(Node node, IndexSet& value) {
    Buffer<Index> ends;
    for (const RowRange range : value.ranges()) {
        ends.insert(ends.end(), {range.begin, range.end});
    }
    transferFlat(node, ends, 2);
    if (!std::ranges::is_sorted(ends) || (!ends.empty() && ends.front() < 0)) {
        refuse("The ranges in {} do not ascend.", node.json.dump());
    }
    std::vector<RowRange> ranges;
    for (std::size_t k = 0; k < ends.size(); k += 2) {
        ranges.push_back({ends[k], ends[k + 1]});
    }
    value = IndexSet(ranges);
}

void transfer(Node node, Position& value) {
    node("row", value.row);
    node("col", value.column);
}

void transfer(Node node, std::vector<Step>& value) {
    Buffer<double> flat;
    for (const Step& step : std::exchange(value, {})) {
        flat.insert(flat.end(), {step.residual, step.seconds, step.true_residual});
    }
    transferFlat(node, flat, 3);
    for (std::size_t k = 0; k < flat.size(); k += 3) {
        value.push_back({flat[k], flat[k + 1], flat[k + 2]});
    }
}

void transfer(Node node, Parameters& parameters) {
    for (const Parameter& parameter : parameters) {
        std::string text = parameter.get();
        node(std::string(parameter.about.name), text);
        if (text != parameter.get()) {
            parameter.set(text);
        }
    }
}

} // namespace sparsescope::ui::schema
