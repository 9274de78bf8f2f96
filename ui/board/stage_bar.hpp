#pragma once

#include "engine/teaching/stage.hpp"

#include <QWidget>

class QComboBox;

namespace sparsescope::ui {

/// A list for each setting of a stage that has an effect and is on offer.
class StageBar : public QWidget {
    Q_OBJECT

public:
    explicit StageBar(QWidget* parent = nullptr);

    /// Without a signal. Without `controls`, every setting is on offer.
    void setStage(const Stage& stage, const std::optional<std::vector<std::string>>& controls);
    [[nodiscard]] const Stage& stage() const { return m_stage; }

signals:
    void changed();

private:
    struct Control {
        Parameter parameter;
        QComboBox* box;
    };

    void showControls();

    Stage m_stage;
    std::optional<std::vector<std::string>> m_offered;
    std::vector<Control> m_controls;
};

} // namespace sparsescope::ui
