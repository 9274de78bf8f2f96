#include "events.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace ranks {
namespace {

/// The types of PetscErrorMessage's parameters differ between PETSc's releases.
template <class Code, class Text>
std::string last_message(PetscErrorCode (*get)(Code, const char**, Text**), int code) {
    Text* specific = nullptr;
    return get(static_cast<Code>(code), nullptr, &specific) == 0 && specific != nullptr ? specific : "";
}

Fault fault_for(int code, Fault usual) {
    switch (code) {
    case PETSC_ERR_MEM:
        return Fault::memory;
    case PETSC_ERR_ARG_UNKNOWN_TYPE:
    case PETSC_ERR_MISSING_FACTOR:
    case PETSC_ERR_SUP:
    case PETSC_ERR_USER_INPUT:
        return Fault::input;
    default:
        return usual;
    }
}

} // namespace

Event::Event(const std::string& name) : line_(R"({"sparsescope": ")" + name + '"') {}

Event& Event::number(const char* key, long double value) {
    std::array<char, 40> digits{};
    const auto rounded = static_cast<double>(value);
    std::snprintf(digits.data(), digits.size(), "%.17g", rounded);
    line_ += std::string(", \"") + key + "\": " + (std::isfinite(rounded) ? digits.data() : "null");
    return *this;
}

Event& Event::text(const char* key, const std::string& value) {
    line_ += std::string(", \"") + key + "\": \"";
    for (const char c : value) {
        line_ += c == '"' || c == '\\' ? "\\" : "";
        line_ += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
    line_ += '"';
    return *this;
}

void Event::queue() const {
    if (is_first_rank()) {
        std::printf("%s}\n", line_.c_str());
    }
}

void Event::send() const {
    if (is_first_rank()) {
        send_from_this_rank();
    }
}

void Event::send_from_this_rank() const {
    std::printf("%s}\n", line_.c_str());
    std::fflush(stdout);
}

bool is_first_rank() {
    int rank = 0;
    check(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
    return rank == 0;
}

void fail(Fault fault, const std::string& message) {
    constexpr std::array names{"input", "setting", "memory", "method"};
    constexpr std::array exit_statuses{2, 3, 3, 1};
    const auto kind = static_cast<std::size_t>(fault);
    Event("fault").text("kind", names[kind]).text("message", message).send_from_this_rank();
    MPI_Abort(MPI_COMM_WORLD, exit_statuses[kind]);
    std::_Exit(exit_statuses[kind]);
}

void check(int code, Fault usual) {
    if (code != 0) {
        std::string cause = last_message(PetscErrorMessage, code);
        cause.erase(cause.find_last_not_of(". \n") + 1);
        fail(fault_for(code, usual),
             "PETSc says: " + (cause.empty() ? "error " + std::to_string(code) : cause) + '.');
    }
}

} // namespace ranks
