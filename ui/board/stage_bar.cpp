#include "ui/board/stage_bar.hpp"

#include "ui/document/qt_text.hpp"
#include "ui/panels/parameter_form.hpp"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>

namespace sparsescope::ui {

StageBar::StageBar(QWidget* parent) : QWidget(parent) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    for (Parameter& parameter : parameters(m_stage)) {
        auto* holder = new QWidget;
        auto* column = new QVBoxLayout(holder);
        if (parameter.about.name ==
            "topic") { // The arrays are no walk-through, and have a view of their own.
            parameter.options.erase(parameter.options.begin());
        }
        QComboBox* box = makeChoiceBox(parameter, holder);
        auto* label = new QLabel(toQt(parameter.about.label));
        box->setFocusPolicy(Qt::TabFocus);
        box->setMaxVisibleItems(box->count());
        // A crowded bar squeezes its lists, and does not widen the window.
        box->setMinimumWidth(1);
        label->setMinimumWidth(1);
        column->setContentsMargins({});
        column->setSpacing(1);
        column->addWidget(label);
        column->addWidget(box);
        row->addWidget(holder);
        m_controls.push_back({parameter, box});
        connect(box, &QComboBox::currentIndexChanged, this, [this] {
            showControls();
            emit changed();
        });
    }
    row->addStretch(1);
}

void StageBar::setStage(const Stage& stage, const std::optional<std::vector<std::string>>& controls) {
    m_stage = stage;
    m_offered = controls;
    for (const Control& control : m_controls) {
        const QSignalBlocker quiet(control.box);
        control.box->setCurrentIndex(control.box->findData(toQt(control.parameter.get())));
    }
    showControls();
}

void StageBar::showControls() {
    for (const auto& [parameter, box] : m_controls) {
        const bool offered = !m_offered || std::ranges::count(*m_offered, parameter.about.name) > 0;
        box->parentWidget()->setVisible(offered && box->currentIndex() >= 0 &&
                                        (!parameter.applies || parameter.applies()));
    }
}

} // namespace sparsescope::ui
