#include "engine/core/text.hpp"
#include "engine/io/packing/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

namespace sparsescope {

namespace {

struct Compression {
    Packing packing;
    std::string_view extension;
    int (*add_filter)(archive*);
};

constexpr auto compressions = std::to_array<Compression>({
    {Packing::gzip, ".gz", archive_write_add_filter_gzip},
    {Packing::bzip2, ".bz2", archive_write_add_filter_bzip2},
    {Packing::xz, ".xz", archive_write_add_filter_xz},
    {Packing::zstd, ".zst", archive_write_add_filter_zstd},
});

/// libarchive's writer on a sink. As a sink itself, it takes the member that `begin` last started.
class Packer final : public ByteSink {
public:
    Packer(ByteSink& sink, Packing packing, ZipMethod method = ZipMethod::deflate) : sink_(sink) {
        if (!handle_) {
            throw std::bad_alloc();
        }
        check(packing == Packing::zip ? archive_write_set_format_zip(handle_.get())
                                      : archive_write_set_format_raw(handle_.get()));
        for (const Compression& compression : compressions) {
            check(compression.packing == packing ? compression.add_filter(handle_.get()) : ARCHIVE_OK);
        }
        check(method == ZipMethod::store ? archive_write_zip_set_compression_store(handle_.get())
                                         : ARCHIVE_OK);
        check(archive_write_set_bytes_in_last_block(handle_.get(), 1));
        check(archive_write_open(handle_.get(), this, nullptr, deliver, nullptr));
    }

    // Closing an unfinished archive pads its member out to the promised size, unless a write fails.
    // archive_write_fail would prevent that too, but leaks the buffers.
    ~Packer() override {
        abandoned_ = true;
        archive_write_close(handle_.get());
    }

    void begin(const std::string& name, Count size) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                             archive_entry_free);
        if (!entry) {
            throw std::bad_alloc();
        }
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_filetype(entry.get(), AE_IFREG);
        archive_entry_set_perm(entry.get(), 0644);
        archive_entry_set_size(entry.get(), size);
        check(archive_write_header(handle_.get(), entry.get()));
    }

    void write(std::string_view bytes) override {
        check(bytes.empty() ? 0 : archive_write_data(handle_.get(), bytes.data(), bytes.size()));
    }

    void finish() { check(archive_write_close(handle_.get())); }

private:
    // An exception must not cross the C library, so it waits for `check`.
    static la_ssize_t deliver(archive* /*handle*/, void* self, const void* bytes, std::size_t length) {
        auto& packer = *static_cast<Packer*>(self);
        if (packer.abandoned_) {
            return -1;
        }
        try {
            packer.sink_.write({static_cast<const char*>(bytes), length});
            return static_cast<la_ssize_t>(length);
        } catch (...) {
            packer.fault_ = std::current_exception();
            return -1;
        }
    }

    void check(la_ssize_t status) {
        if (fault_) {
            std::rethrow_exception(fault_);
        }
        if (status < 0) {
            const char* cause = archive_error_string(handle_.get());
            refuse("Compressing failed: {}.", cause != nullptr ? cause : "no cause was given");
        }
    }

    ByteSink& sink_;
    std::exception_ptr fault_;
    bool abandoned_ = false;
    std::unique_ptr<archive, int (*)(archive*)> handle_{archive_write_new(), archive_write_free};
};

} // namespace

Packing compression_named(std::string_view extension) {
    const auto* found = std::ranges::find(compressions, extension, &Compression::extension);
    return found != compressions.end() ? found->packing : Packing::none;
}

void write_compressed(ByteSink& sink, Packing packing, const WriteTo& write) {
    if (packing == Packing::none) {
        write(sink);
        return;
    }
    Packer packer(sink, packing);
    packer.begin("data", 0);
    write(packer);
    packer.finish();
}

void write_zip(ByteSink& sink, const std::vector<ZipMember>& members, ZipMethod method) {
    Packer packer(sink, Packing::zip, method);
    for (const ZipMember& member : members) {
        packer.begin(member.name, member.size);
        member.write(packer);
    }
    packer.finish();
}

} // namespace sparsescope
