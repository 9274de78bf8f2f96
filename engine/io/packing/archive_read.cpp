#include "engine/core/text.hpp"
#include "engine/io/binary/elements.hpp"
#include "engine/io/packing/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

namespace sparsescope {

namespace {

constexpr std::size_t packed_piece = std::size_t{128} << 10;

/// zlib, since libarchive does not verify a gzip file's checksum.
class GzipStream final : public ByteStream {
public:
    explicit GzipStream(Input& input) : input_(input) {
        if (inflateInit2(&zlib_, MAX_WBITS + 16) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    ~GzipStream() override { inflateEnd(&zlib_); }

    std::size_t read_some(std::span<char> into) override {
        const auto room = static_cast<uInt>(std::min<std::size_t>(into.size(), max_index));
        zlib_.next_out = reinterpret_cast<Bytef*>(into.data());
        zlib_.avail_out = room;
        while (zlib_.avail_out == room) {
            if (zlib_.avail_in == 0) {
                zlib_.next_in = reinterpret_cast<Bytef*>(packed_.data());
                zlib_.avail_in = static_cast<uInt>(input_.read(packed_));
            }
            if (member_ended_ && (zlib_.avail_in == 0 || *zlib_.next_in == 0)) {
                break; // Another member may follow, or zeros that pad a block.
            }
            const int status = inflate(&zlib_, Z_NO_FLUSH);
            member_ended_ = status == Z_STREAM_END;
            if (member_ended_ ? inflateReset(&zlib_) != Z_OK : status != Z_OK) {
                refuse("The gzip data is {}.", status == Z_BUF_ERROR ? "truncated" : "damaged");
            }
        }
        return room - zlib_.avail_out;
    }

    [[nodiscard]] std::optional<Count> size() const override { return std::nullopt; }
    [[nodiscard]] double fraction() const override { return input_.fraction(); }

private:
    Input& input_;
    Buffer<char> packed_ = Buffer<char>(packed_piece);
    z_stream zlib_{};
    bool member_ended_ = false;
};

/// libarchive's reader on an Input. As a stream, it is the member that `next` last moved to.
class Unpacker {
public:
    Unpacker(Input& input, Packing packing, const Monitor& monitor) : input_(input) {
        if (!handle_) {
            throw std::bad_alloc();
        }
        if (packing == Packing::zip) { // Its directory is at its end.
            packed_ = read_all(input, monitor);
            check(archive_read_support_format_zip_seekable(handle_.get()));
            check(archive_read_open_memory(handle_.get(), packed_.data(), packed_.size()));
            return;
        }
        if (packing == Packing::tar) {
            check(archive_read_support_format_tar(handle_.get()));
        } else {
            check(archive_read_support_filter_bzip2(handle_.get()));
            check(archive_read_support_filter_xz(handle_.get()));
            check(archive_read_support_filter_zstd(handle_.get()));
            check(archive_read_support_format_raw(handle_.get()));
        }
        check(archive_read_open(handle_.get(), this, nullptr, fetch, nullptr));
    }

    /// Null at the end.
    archive_entry* next() {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(handle_.get(), &entry);
        check(status == ARCHIVE_WARN ? ARCHIVE_OK : status); // A warning is about a name's encoding.
        return status == ARCHIVE_EOF ? nullptr : entry;
    }

    std::size_t read(std::span<char> into) {
        return check(archive_read_data(handle_.get(), into.data(), into.size()));
    }
    [[nodiscard]] double fraction() const { return input_.fraction(); }

private:
    // An exception must not cross the C library, so it waits for `check`.
    static la_ssize_t fetch(archive* /*handle*/, void* self, const void** bytes) {
        auto& unpacker = *static_cast<Unpacker*>(self);
        try {
            *bytes = unpacker.packed_.data();
            return static_cast<la_ssize_t>(unpacker.input_.read(unpacker.packed_));
        } catch (...) {
            unpacker.fault_ = std::current_exception();
            return -1;
        }
    }

    la_ssize_t check(la_ssize_t status) {
        if (fault_) {
            std::rethrow_exception(fault_);
        }
        if (status < 0) {
            const char* cause = archive_error_string(handle_.get());
            // archive_read_has_encrypted_entries crashes on an archive that failed to open.
            if (cause != nullptr && lower_case(cause).find("passphrase") != std::string::npos) {
                refuse("The archive is protected by a password. Unpack it first.");
            }
            refuse("The archive is truncated or damaged: {}.",
                   trim(cause != nullptr ? cause : "it cannot be unpacked"));
        }
        return status;
    }

    Input& input_;
    Buffer<char> packed_ = Buffer<char>(packed_piece);
    std::exception_ptr fault_;
    std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
};

class MemberStream final : public ByteStream {
public:
    MemberStream(std::shared_ptr<Unpacker> unpacker, std::optional<Count> size)
        : unpacker_(std::move(unpacker)), size_(size) {}

    std::size_t read_some(std::span<char> into) override { return unpacker_->read(into); }
    [[nodiscard]] std::optional<Count> size() const override { return size_; }
    [[nodiscard]] double fraction() const override { return unpacker_->fraction(); }

private:
    std::shared_ptr<Unpacker> unpacker_;
    std::optional<Count> size_;
};

} // namespace

Packing packing_of(const Input& input) {
    struct Magic {
        Packing packing;
        std::size_t offset;
        std::string_view bytes;
    };
    static constexpr auto magics = std::to_array<Magic>({
        {Packing::gzip, 0, "\x1F\x8B"},
        {Packing::bzip2, 4, "1AY&SY"},
        {Packing::xz, 0,
         "\xFD"
         "7zXZ"},
        {Packing::zstd, 0, "\x28\xB5\x2F\xFD"},
        {Packing::zip, 0, "PK\x03\x04"},
        {Packing::tar, 257, "ustar"},
    });
    const std::string_view head = input.head();
    for (const Magic& magic : magics) {
        if (head.size() > magic.offset && head.substr(magic.offset).starts_with(magic.bytes) &&
            (magic.packing != Packing::tar || head.find('\0') < magic.offset)) {
            return magic.packing;
        }
    }
    return Packing::none;
}

std::unique_ptr<ByteStream> decompress(Input& input, Packing packing) {
    if (packing == Packing::gzip) {
        return std::make_unique<GzipStream>(input);
    }
    const auto unpacker = std::make_shared<Unpacker>(input, packing, Monitor{});
    if (unpacker->next() == nullptr) {
        refuse("The file is empty.");
    }
    return std::make_unique<MemberStream>(unpacker, std::nullopt);
}

void for_each_member(Input& input, Packing packing, const Monitor& monitor,
                     const std::function<void(const std::string&, Input&)>& visit) {
    const auto unpacker = std::make_shared<Unpacker>(input, packing, monitor);
    while (archive_entry* entry = unpacker->next()) {
        monitor.check();
        const char* path = archive_entry_pathname(entry);
        if (archive_entry_filetype(entry) == AE_IFREG) {
            const bool sized = archive_entry_size_is_set(entry) != 0;
            Input member(std::make_unique<MemberStream>(
                unpacker, sized ? std::optional<Count>(archive_entry_size(entry)) : std::nullopt));
            visit(path != nullptr ? path : "unnamed", member);
        }
    }
}

} // namespace sparsescope
