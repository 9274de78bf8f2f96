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

    /// Shows it as chosen, without a signal.
    void setPath(const QString& file);

signals:
    /// By the user.
    void chosen(const QString& file);

private:
    void choose(const QString& file);

    QString m_path; ///< The last that was chosen or set.
};

} // namespace sparsescope::ui
