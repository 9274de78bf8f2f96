#pragma once

#include "engine/io/file_formats.hpp"

namespace sparsescope {

enum class Packing { none, gzip, bzip2, xz, zstd, zip, tar };

/// By the first bytes.
Packing packing_of(const Input& input);
/// By an extension such as ".gz". Only compression is known.
Packing compression_named(std::string_view extension);

/// The bytes that a compressed input stands for. Its checksum is verified at its end.
std::unique_ptr<ByteStream> decompress(Input& input, Packing packing);

/// Calls `visit(path, member)` for each regular file of a zip or tar archive, in order.
void for_each_member(Input& input, Packing packing, const Monitor& monitor,
                     const std::function<void(const std::string&, Input&)>& visit);

using WriteTo = std::function<void(ByteSink&)>;

void write_compressed(ByteSink& sink, Packing packing, const WriteTo& write);

struct ZipMember {
    std::string name;
    Count size;
    WriteTo write;
};

enum class ZipMethod { deflate, store };

void write_zip(ByteSink& sink, const std::vector<ZipMember>& members, ZipMethod method = ZipMethod::deflate);

/// Reads an input in any format, inside any compression or archive.
Contents read_any(Input& input, const ReadOptions& options, const Monitor& monitor, int depth = 0);

} // namespace sparsescope
