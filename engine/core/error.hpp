#pragma once

#include <stdexcept>

namespace sparsescope {

/// A fault whose message is a plain sentence, ready to show to the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A file, a setting or a combination of them that cannot be used.
class InputError : public Error {
public:
    using Error::Error;
};

/// A device is missing or has failed.
class DeviceError : public Error {
public:
    using Error::Error;
};

/// The work would not fit in memory, or in 32-bit indices.
class MemoryError : public Error {
public:
    using Error::Error;
};

class Cancelled : public Error {
public:
    Cancelled() : Error("Cancelled.") {}
};

} // namespace sparsescope
