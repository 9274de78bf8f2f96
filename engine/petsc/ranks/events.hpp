#pragma once

#include <petscsys.h>

#include <string>

// All that the program says is one JSON object to a line, on standard output. docs/cluster.md lists them.
namespace ranks {

/// It rises when SparseScope would misread the events, or the program its arguments.
inline constexpr int protocol = 1;

inline constexpr bool is_complex = PetscDefined(USE_COMPLEX);

class Event {
public:
    explicit Event(const std::string& name);

    /// One that is not finite becomes null.
    Event& number(const char* key, long double value);
    Event& text(const char* key, const std::string& value);

    /// From the first rank. Until a flush, the line may wait in a buffer.
    void queue() const;
    void send() const;
    void send_from_this_rank() const;

private:
    std::string line_;
};

bool is_first_rank();

enum class Fault { input, setting, memory, method };

/// Ends all ranks at once. Unwinding would call destructors that wait for the other ranks.
[[noreturn]] void fail(Fault fault, const std::string& message);

/// Fails unless a call into PETSc or MPI succeeded. `usual` is for an error whose code does not tell.
void check(int code, Fault usual = Fault::method);

/// Owns a PETSc object.
template <class Handle, PetscErrorCode (*destroy)(Handle*)>
class Owned {
public:
    Owned() = default;
    Owned(Owned&& other) noexcept { std::swap(handle_, other.handle_); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Owned() { check(destroy(&handle_)); }

    /// For the call that creates it.
    Handle* place() { return &handle_; }
    operator Handle() const { return handle_; }

private:
    Handle handle_ = nullptr;
};

} // namespace ranks
