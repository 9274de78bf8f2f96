#include "ui/panels/vector_choice.hpp"

#include "ui/panels/file_dialogs.hpp"

#include <QFileInfo>

namespace sparsescope::ui {

VectorChoice::VectorChoice(const QString& defaultTitle, const QString& prompt) {
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    addItems({defaultTitle, tr("From a file…")});
    connect(this, &QComboBox::activated, this, [this, prompt](int index) {
        if (index < count() - 1) {
            choose(path());
            return;
        }
        setPath(m_path); // In case the user backs out.
        askForFile(this, prompt, [this](const QString& file) { choose(file); });
    });
}

void VectorChoice::setPath(const QString& file) {
    m_path = file;
    if (!file.isEmpty() && itemData(1) != file) {
        if (count() > 2) {
            removeItem(1);
        }
        insertItem(1, QFileInfo(file).fileName(), file);
    }
    setCurrentIndex(file.isEmpty() ? 0 : 1);
}

void VectorChoice::choose(const QString& file) {
    setPath(file);
    emit chosen(file);
}

} // namespace sparsescope::ui
