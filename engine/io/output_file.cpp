#include "engine/io/output_file.hpp"

#include "engine/core/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <random>
#include <system_error>

namespace sparsescope {
namespace {

bool leads_to(const std::filesystem::path& path, int descriptor) {
    struct stat named{};
    struct stat open{};
    return ::stat(path.c_str(), &named) == 0 && ::fstat(descriptor, &open) == 0 &&
           named.st_dev == open.st_dev && named.st_ino == open.st_ino;
}

bool is_special(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored) &&
           !std::filesystem::is_directory(path, ignored);
}

} // namespace

OutputFile::OutputFile(std::filesystem::path target) : name_(std::move(target)) {
    // A redirected stream may be a regular file, whose earlier contents must stay.
    if (const int stream = is_standard_output(name_) ? STDOUT_FILENO : STDERR_FILENO;
        leads_to(name_, stream)) {
        file_ = FileHandle(::fcntl(stream, F_DUPFD_CLOEXEC, 0));
    } else if (is_special(name_)) {
        file_ = FileHandle(::open(name_.c_str(), O_WRONLY | O_CLOEXEC));
    } else {
        open_beside_target();
    }
    if (!file_.is_open()) {
        fail();
    }
}

void OutputFile::open_beside_target() {
    std::error_code error;
    target_ = std::filesystem::weakly_canonical(name_, error);
    if (error) {
        errno = error.value();
        fail();
    }
    struct stat old{};
    const bool replaces = ::stat(target_.c_str(), &old) == 0;
    if (replaces && S_ISDIR(old.st_mode)) {
        errno = EISDIR;
        fail();
    }
    if (replaces && ::access(target_.c_str(), W_OK) != 0) {
        fail(); // Renaming would get round the file's write protection.
    }
    draft_ = target_.parent_path() / fmt::format(".sparsescope-{:08x}.part", std::random_device{}());
    const mode_t permissions = replaces ? old.st_mode & 0777 : 0666;
    file_ = FileHandle(::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions));
    if (replaces && file_.is_open()) {
        ::fchmod(file_.get(), permissions); // Undoes the umask, where the file system has permissions.
    }
}

OutputFile::~OutputFile() {
    if (!draft_.empty()) {
        ::unlink(draft_.c_str());
    }
}

void OutputFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t done = ::write(file_.get(), bytes.data(), bytes.size());
        if (done >= 0) {
            bytes.remove_prefix(done);
            written_ += done;
        } else if (errno != EINTR) {
            fail();
        }
    }
    constexpr Count flush_every = Count{16} << 20;
    if (!draft_.empty() && written_ - flushed_ >= flush_every) {
        // Only a hint: the disk works while we format, and `commit` has little left to wait for.
        ::sync_file_range(file_.get(), flushed_, written_ - flushed_, SYNC_FILE_RANGE_WRITE);
        flushed_ = written_;
    }
}

void OutputFile::commit() {
    const bool direct = draft_.empty();
    if ((!direct && ::fsync(file_.get()) != 0) || !file_.close() ||
        (!direct && ::rename(draft_.c_str(), target_.c_str()) != 0)) {
        fail();
    }
    draft_.clear();
}

void OutputFile::fail() const {
    const int cause = errno;
    refuse("Cannot write {}: {}.", name_.string(),
           cause == ENOENT ? "its folder does not exist"
                           : lower_case(std::generic_category().message(cause)));
}

bool is_standard_output(const std::filesystem::path& path) {
    return leads_to(path, STDOUT_FILENO);
}

bool is_stream(const std::filesystem::path& path) {
    return is_standard_output(path) || is_special(path);
}

void write_bytes(const std::filesystem::path& target, std::string_view bytes) {
    OutputFile file(target);
    file.write(bytes);
    file.commit();
}

void create_folder(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) {
        refuse("Cannot create the folder {}: {}.", folder.string(), lower_case(error.message()));
    }
}

void check_writable(const std::filesystem::path& target) {
    if (!is_special(target)) {
        const OutputFile context(target);
    }
}

} // namespace sparsescope
