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

// What a MAT file needs before matio can be trusted with it.

/// Refuses a file of version 5 that is cut short, or fails a checksum.
void check_mat5(Bytes file, const Monitor& monitor);

/// h5py pads the class names of version 7.3 where MATLAB terminates them, and matio then loses their last
/// letter. Rewrites them in the file, which must be a copy.
void terminate_class_names(const std::string& path);

/// From a file of version 7.3. Names that it lacks are passed over.
void remove_hdf5_variables(const std::string& path, const std::vector<std::string>& names);

} // namespace sparsescope
