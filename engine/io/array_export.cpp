#include "engine/io/array_export.hpp"

#include "engine/core/table.hpp"
#include "engine/io/formats/formats.hpp"
#include "engine/io/packing/archive.hpp"
#include "engine/storage/formats.hpp"

#include <nlohmann/json.hpp>

#include <bit>

namespace sparsescope {
namespace {

using Json = nlohmann::ordered_json;

constexpr char byte_order = std::endian::native == std::endian::little ? '<' : '>';

std::string numpy_type(Element element) {
    return fmt::format("{}{}{}", byte_order, element.kind, element.bytes);
}

Json describe(const ArraySet& set, const Storage& storage) {
    const FormatRow& format = row_for(storage_formats(), storage.format);
    Json json{{"storage", storage_name(storage)},
              {"layout", format.layout},
              {"index_base", 0},
              {"padding", format.padding}};
    if (storage.format == Format::bsr) {
        json["block_order"] = storage.column_major ? "column-major" : "row-major";
    }
    for (const auto& [name, size] : set.sizes) {
        json[std::string(name)] = size;
    }
    return json;
}

void write_array_bytes(ByteSink& sink, const NamedArray& array, const Monitor& monitor) {
    constexpr Count piece = Count{16} << 20;
    for (Count at = 0; at < array.bytes(); at += piece) {
        monitor.report("Writing", static_cast<double>(at) / static_cast<double>(array.bytes()));
        sink.write({static_cast<const char*>(array.data.get()) + at,
                    static_cast<std::size_t>(std::min(piece, array.bytes() - at))});
    }
}

void write_as_npz(ByteSink& file, const ArraySet& set, const Json& description, const Monitor& monitor) {
    const std::string json = description.dump();
    const std::string text = npy_header(fmt::format("|S{}", json.size()), "") + json;
    std::vector<ZipMember> members{
        {"description.npy", std::ssize(text), [&](ByteSink& sink) { sink.write(text); }}};
    for (const NamedArray& array : set.arrays) {
        const std::string header = npy_header(numpy_type(array.element), fmt::format("{},", array.count));
        members.push_back({fmt::format("{}.npy", array.name), std::ssize(header) + array.bytes(),
                           [&, header](ByteSink& sink) {
                               sink.write(header);
                               write_array_bytes(sink, array, monitor);
                           }});
    }
    write_zip(file, members);
}

/// Adds where each array lies to the description.
void write_raw(ByteSink& file, const ArraySet& set, Json& description, const Monitor& monitor) {
    constexpr Count alignment = 64;
    Count offset = 0;
    for (const NamedArray& array : set.arrays) {
        description["arrays"].push_back({{"name", array.name},
                                         {"type", numpy_type(array.element)},
                                         {"count", array.count},
                                         {"offset", offset}});
        write_array_bytes(file, array, monitor);
        const Count gap = -array.bytes() & (alignment - 1);
        file.write(std::string(gap, '\0'));
        offset += array.bytes() + gap;
    }
}

template <class Number>
std::string c_literal(Number number) {
    if constexpr (std::is_integral_v<Number>) {
        return fmt::format("{}{}", number, std::is_signed_v<Number> ? "" : "u");
    } else if (!std::isfinite(number)) {
        return fmt::format("{}{}", std::signbit(number) ? "-" : "", std::isnan(number) ? "NAN" : "INFINITY");
    } else {
        const std::string digits = fmt::format("{}", number);
        return fmt::format("{}{}{}", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "",
                           sizeof(Number) == 4 ? "f" : "");
    }
}

template <class Number>
std::string c_array(std::string_view type, const std::string& name, const NamedArray& array) {
    const std::span<const Number> numbers(static_cast<const Number*>(array.data.get()),
                                          array.bytes() / sizeof(Number));
    std::string text = fmt::format(
        "\nenum {{ {}_count = {} }};\n{}static const {} {}[] = {{", name, array.count,
        array.element.kind == 'c' ? "/* Real and imaginary parts take turns. */\n" : "", type, name);
    for (std::size_t k = 0; k < numbers.size(); ++k) {
        text += fmt::format("{}{},", k % (std::is_integral_v<Number> ? 12 : 4) == 0 ? "\n    " : " ",
                            c_literal(numbers[k]));
    }
    return text + (numbers.empty() ? "0 /* C has no empty arrays. */};\n" : "\n};\n");
}

std::string c_array(const std::string& name, const NamedArray& array) {
    const auto [kind, bytes] = array.element;
    if (kind == 'u') {
        return c_array<std::uint32_t>("uint32_t", name, array);
    }
    if (kind == 'i') {
        return bytes == 2 ? c_array<std::int16_t>("int16_t", name, array)
                          : c_array<Index>("int32_t", name, array);
    }
    return bytes == (kind == 'c' ? 8 : 4) ? c_array<float>("float", name, array)
                                          : c_array<double>("double", name, array);
}

void write_header(ByteSink& file, std::string prefix, const ArraySet& set, const Json& description) {
    constexpr Count largest = Count{4} << 20;
    if (set.bytes() > largest) {
        refuse("A C header is for arrays of up to {}, and these take {}. Write .bin or .npz.",
               format_bytes(largest), format_bytes(set.bytes()));
    }
    std::ranges::replace_if(prefix, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '_');
    prefix.insert(0, prefix.empty() || std::isalpha(prefix.front()) == 0 ? "matrix_" : "");
    std::string words = "/*\n";
    std::string sizes;
    for (const auto& item : description.items()) {
        if (item.value().is_string()) {
            words += fmt::format(" * {}: {}\n", item.key(), item.value().get<std::string>());
        } else {
            sizes += fmt::format("enum {{ {}_{} = {} }};\n", prefix, item.key(), item.value().dump());
        }
    }
    file.write(
        fmt::format("{} */\n#pragma once\n\n#include <math.h>\n#include <stdint.h>\n\n{}", words, sizes));
    for (const NamedArray& array : set.arrays) {
        file.write(c_array(fmt::format("{}_{}", prefix, array.name), array));
    }
}

std::string extension_of(const std::filesystem::path& path) {
    return lower_case(path.extension().string());
}

} // namespace

void check_array_target(const std::filesystem::path& path) {
    if (const std::string extension = extension_of(path);
        extension != ".npz" && extension != ".bin" && extension != ".h") {
        refuse("Cannot write {}: the name must end in .npz, .bin or .h.", path.string());
    }
    check_writable(path);
}

void write_arrays(const std::filesystem::path& path, const ArraySet& set, const Storage& storage,
                  const Monitor& monitor) {
    Json description = describe(set, storage);
    OutputFile file(path);
    std::optional<OutputFile> beside;
    if (extension_of(path) == ".npz") {
        write_as_npz(file, set, description, monitor);
    } else if (extension_of(path) == ".h") {
        write_header(file, path.stem().string(), set, description);
    } else {
        write_raw(file, set, description, monitor);
        beside.emplace(path.string() + ".json").write(description.dump(2) + '\n');
    }
    monitor.check();
    file.commit();
    if (beside) {
        beside->commit();
    }
}

} // namespace sparsescope
