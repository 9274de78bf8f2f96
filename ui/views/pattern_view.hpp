#pragma once

#include "engine/core/matrix.hpp"
#include "ui/jobs/job_lane.hpp"
#include "ui/views/pattern_layers.hpp"
#include "ui/views/viewport.hpp"

namespace sparsescope::ui {

/// The sparsity plot, with the entries per row beside it on the same rows.
class PatternView : public Plot {
    Q_OBJECT

public:
    explicit PatternView(QWidget* parent = nullptr);

    /// Keeps the zoom if the size is that of the matrix before, so that a factor can be compared in place.
    /// Entries that `beforeFill` lacks are drawn as fill-in.
    void setMatrix(const QString& name, const Matrix& matrix, const std::optional<Storage>& storage = {},
                   std::shared_ptr<const Pattern> beforeFill = {});
    void clearMatrix();
    /// Draws its blocks or slices.
    void setStorage(const std::optional<Storage>& storage);
    void setSelectedRows(std::optional<RowRange> rows);

    void showAll();
    void zoomBy(double factor);

    /// Lays the view out at this size and bins on the calling thread, for export without a window.
    /// Returns the seconds that binning took.
    double prepareOffscreen(QSize size);

    [[nodiscard]] const Viewport& shownPart() const { return m_viewport; }
    [[nodiscard]] const PatternScene& scene() const { return m_scene; }
    [[nodiscard]] bool isBinning() const { return m_lane.isBusy(); }
    [[nodiscard]] QPoint pixelOf(Index row, Index column) const;

signals:
    /// What is under the pointer, in words; empty when there is nothing.
    void pointedAt(const QString& description);
    void rowsChosen(std::optional<sparsescope::RowRange> rows);

protected:
    void restyle() override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void layOut();
    void applyViewport();
    /// The work of binning what is in view. It holds copies of all that it needs.
    [[nodiscard]] std::function<std::shared_ptr<const PatternPicture>(const Monitor&)> binningTask() const;
    void requestPicture();
    [[nodiscard]] QString caption(const PatternPicture& picture) const;
    void showPicture(std::shared_ptr<const PatternPicture> picture);
    [[nodiscard]] QPointF withinPlot(QPointF position) const;
    [[nodiscard]] Index rowAt(QPointF position) const;
    [[nodiscard]] QString describeAt(QPointF position) const;

    Matrix m_matrix;
    std::shared_ptr<const Pattern> m_beforeFill;
    PatternScene m_scene;
    Viewport m_viewport;
    QCPTextElement* m_title;
    QCPAxisRect* m_patternArea;
    QCPAxisRect* m_rowsArea;
    std::optional<QPointF> m_dragFrom;
    std::optional<Index> m_selectFrom;
    JobLane m_lane{JobLane::Policy::LatestWins};
};

} // namespace sparsescope::ui
