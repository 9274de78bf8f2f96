#pragma once

#include <QSize>
#include <QString>
#include <QStringList>

#include <functional>

class QCPPainter;
class QPainter;
class QWidget;

namespace sparsescope::ui {

/// Something that can be painted into a file or onto a page, by the code that paints it on the screen.
struct Drawing {
    QString title{};
    QSize size{};
    int dpi = 96; ///< What its font sizes assume.
    std::function<void(QCPPainter&)> paint{};
};

Drawing drawingOf(const QString& title, QSize size, const std::function<void(QPainter&)>& paint);
/// At its present size. The widget must outlive the drawing, which only the UI thread may then paint.
Drawing drawingOf(QWidget& widget);

/// For a file dialog.
QStringList pictureFilters();
/// Refuses a name that does not end in .png, .svg or .pdf.
void checkPictureName(const QString& path);
/// The contents of a file of the kind that `path` names.
QByteArray renderPicture(const Drawing& drawing, const QString& path);
/// Makes a painter keep lines and text as vectors, and images as they are.
void keepVectors(QCPPainter& painter);

} // namespace sparsescope::ui
