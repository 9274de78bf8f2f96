#include "ui/panels/vector_choice.hpp"

#include "ui/panels/file_dialogs.hpp"

#include <QFileInfo>

namespace sparsescope::ui {

VectorChoice::VectorChoice(const QString& defaultTitle, const QString& prompt) {
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    addItems({defaultTitle, tr("From a file…")});
    connect(this, &QComboBox::activated, this, [this, prompt](int index) {
        if (index == count() - 1) {
            chooseFile(prompt);
        }
    });
}

void VectorChoice::chooseFile(const QString& prompt) {
    setCurrentIndex(count() - 2);
    askForFiles(this, prompt, Selection::One, [this](const QString& file) {
        if (count() > 2) {
            removeItem(1);
        }
        insertItem(1, QFileInfo(file).fileName(), file);
        setCurrentIndex(1);
    });
}

} // namespace sparsescope::ui
