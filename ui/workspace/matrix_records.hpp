#pragma once

// Which matrices a workspace holds, which it refers to, and how it finds those again.

#include "ui/workspace/schema.hpp"

#include <QDir>

namespace sparsescope::ui {

/// Its entries are left out only if its generator or its unchanged file can give them again.
schema::MatrixRecord recordOf(const MatrixItem& item, const QDir& folder, bool embeds,
                              const Monitor& monitor);

/// It is `missing` if the record has no entries. `earlier` are the items before it.
MatrixItem itemOf(const schema::MatrixRecord& record, const std::vector<MatrixItem>& earlier,
                  const QDir& folder, const Monitor& monitor);

/// Fills in a missing item if it can. Returns a sentence unless the file was where it was expected.
QString findSource(MatrixItem& item, const schema::MatrixRecord& record, const QDir& folder,
                   const Monitor& monitor);

} // namespace sparsescope::ui
