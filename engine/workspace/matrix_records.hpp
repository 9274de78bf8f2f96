#pragma once

#include "engine/workspace/schema.hpp"

// Which matrices a workspace holds, which it refers to, and how it finds those again.
namespace sparsescope {

/// Its entries are left out only if its generator or its unchanged file can give them again.
MatrixRecord record_of(const MatrixItem& item, const std::filesystem::path& folder, bool embeds,
                       const Monitor& monitor);

/// It is `missing` if the record has no entries. `earlier` are the items before it.
MatrixItem item_of(const MatrixRecord& record, const std::vector<MatrixItem>& earlier,
                   const std::filesystem::path& folder, const Monitor& monitor);

/// Fills in a missing item if it can. Returns a sentence unless the file was where it was expected.
std::string find_source(MatrixItem& item, const MatrixRecord& record, const std::filesystem::path& folder,
                        const Monitor& monitor);

} // namespace sparsescope
