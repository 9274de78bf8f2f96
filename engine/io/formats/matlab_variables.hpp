#pragma once

#include "engine/io/binary/elements.hpp"

// Writing a variable into a MAT file must leave its others as they are, whatever their class.
namespace sparsescope {

/// Refuses a MAT file of a kind to which no variable can be added.
void require_extensible(const Input& earlier);

/// The variables of a version 5 file, byte for byte, except those that are being replaced.
class OtherVariables {
public:
    OtherVariables() = default;
    /// `file` must outlive it.
    OtherVariables(Bytes file, const std::vector<std::string>& replaced);

    [[nodiscard]] bool empty() const { return kept_.empty(); }
    /// With the file's header.
    void write(ByteSink& sink) const;

private:
    std::string header_;
    std::vector<Bytes> kept_;
};

} // namespace sparsescope
