#pragma once

#include "engine/analysis/binning.hpp"
#include "engine/analysis/naming.hpp"
#include "engine/solve/preprocessing.hpp"
#include "ui/document/entry_classes.hpp"

#include "engine/io/contents.hpp"
#include "engine/present/summary.hpp"
#include "ui/document/source_file.hpp"
#include <QStringList>

namespace sparsescope {
struct Comparison;
struct Diagnosis;
struct Spectrum;
} // namespace sparsescope

namespace sparsescope::ui {

/// Ids are never reused, so a result that arrives for something closed finds nothing.
using Id = int;
inline constexpr Id noId = 0;

/// Where the b of A x = b comes from. With neither a choice nor one of its own, it is made up.
struct RightHandSide {
    OwnRhs own{};         ///< It came with the matrix.
    VectorPlace chosen{}; ///< The user's choice, which goes first.
    /// A workspace's copy of such a choice, which serves in its place.
    VectorPlace keptFrom{};
    Columns kept{};
    bool madeUp = false; ///< The user has asked for A times ones.

    [[nodiscard]] bool isChosen() const { return !chosen.file.empty(); }
    [[nodiscard]] bool exists() const { return !madeUp && (isChosen() || !own.columns.empty()); }
};

/// What has been learnt about a matrix since it was opened.
struct Analysis {
    std::shared_ptr<const Diagnosis> diagnosis{};
    std::optional<double> effort{}; ///< Of the last diagnosis that ended, well or not.
    QStringList notes{};            ///< On that diagnosis.
    std::shared_ptr<const Spectrum> spectrum{};
};

/// A matrix as it was opened, one that was made from it, or the same matrix in another storage.
struct MatrixItem {
    Id id = noId;
    Id parent = noId;
    Id madeBy = noId; ///< For a factor, its run.
    Id sketch = noId; ///< Set if the user edits it. It is the same through all edits.
    QString name{};
    QString origin{}; ///< Where it came from, in words.
    QStringList warnings{};
    std::string source{}; ///< The path or the generator, if the command line could open it.
    std::vector<std::string> readingFlags{}; ///< What it would need for that.
    std::shared_ptr<const SourceFile> file{};
    /// A workspace refers to a file that is gone. `matrix` is then empty, and of the facts only the sizes
    /// hold.
    bool missing = false;
    Matrix matrix{};
    Facts facts{};
    Histogram rowLengths{};
    std::optional<Storage> storage{}; ///< Set for a converted matrix, whose solves and exports then use it.
    RightHandSide rhs{};
    /// Set for a reordered or scaled matrix. Solves and factors then work on the parent, with this.
    std::optional<Preprocessing> preprocessing{};
    /// Which of its parent's rows and columns these are; null if they are not its parent's.
    std::shared_ptr<const Renumbering> lines{};
    std::optional<Naming> naming{}; ///< If unset, it follows from the parent's.
    EntryClasses classes{};
    std::shared_ptr<const Comparison> comparison{}; ///< For a difference.
    Analysis analysis{};

    /// Faults are looked for in a system, and not in a factor or a difference.
    [[nodiscard]] bool isSystem() const { return madeBy == noId && !comparison; }
};

/// With what the views need to know about a new matrix.
MatrixItem itemFor(const Matrix& matrix, const Facts& facts);

/// All of it is the parent's, but for the id, the name and the storage of `form`.
MatrixItem storedForm(const MatrixItem& parent, const MatrixItem& form);

/// All that is known, with what the user asked for first.
Summary factsOf(const MatrixItem& item);

/// What a command needs beside `source` to get the same right-hand side.
std::vector<std::string> rhsFlagsFor(const MatrixItem& item);

/// "b.mtx"; empty if it is made up.
std::string rhsNameFor(const MatrixItem& item);

/// Two sentences on a missing matrix.
QString describeMissing(const MatrixItem& item);

} // namespace sparsescope::ui
