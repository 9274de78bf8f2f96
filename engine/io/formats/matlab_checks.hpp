#pragma once

#include "engine/core/monitor.hpp"
#include "engine/io/binary/elements.hpp"

// What a MAT file needs before matio can be trusted with it.
namespace sparsescope {

/// Refuses a file of version 5 that is cut short, or fails a checksum.
void check_mat5(Bytes file, const Monitor& monitor);

/// h5py pads the class names of version 7.3 where MATLAB terminates them, and matio then loses their last
/// letter. Rewrites them in the file, which must be a copy.
void terminate_class_names(const std::string& path);

/// From a file of version 7.3. Names that it lacks are passed over.
void remove_hdf5_variables(const std::string& path, const std::vector<std::string>& names);

} // namespace sparsescope
