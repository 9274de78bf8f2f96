#pragma once

#include <QComboBox>

namespace sparsescope::ui {

/// Offers a default vector first, "From a file…" last, and the file that was chosen between them.
class VectorChoice : public QComboBox {
    Q_OBJECT

public:
    VectorChoice(const QString& defaultTitle, const QString& prompt);

    /// Empty for the default.
    [[nodiscard]] QString path() const { return currentData().toString(); }

private:
    void chooseFile(const QString& prompt);
};

} // namespace sparsescope::ui
