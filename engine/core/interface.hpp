#pragma once

namespace sparsescope {

/// The base of a class that is used through virtual functions, and never copied.
class Interface {
public:
    Interface() = default;
    Interface(const Interface&) = delete;
    Interface& operator=(const Interface&) = delete;
    virtual ~Interface() = default;
};

} // namespace sparsescope
