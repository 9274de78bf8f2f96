#pragma once

#include "engine/api/race.hpp"
#include "ui/views/plot.hpp"

namespace sparsescope::ui {

/// The true residual of each run against its time.
class RacePlot : public Plot {
    Q_OBJECT

public:
    explicit RacePlot(QWidget* parent = nullptr);

    void display(std::shared_ptr<const RaceResult> race, std::size_t chosen);

    /// The winner has a colour of its own. The others have one for each family of methods.
    static QColor colourOf(const RaceResult& race, std::size_t run, const Theme& theme);

signals:
    void runClicked(std::size_t run);

protected:
    void restyle() override;

private:
    std::shared_ptr<const RaceResult> m_race;
    std::size_t m_chosen = 0;
    QCPItemStraightLine* m_tolerance;
};

} // namespace sparsescope::ui
