#include "ui/window/welcome.hpp"

#include "engine/io/generators/generators.hpp"
#include "ui/jobs/workbench.hpp"
#include "ui/views/picture_card.hpp"
#include "ui/window/file_menu.hpp"

#include <QBoxLayout>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLabel>
#include <QPushButton>

namespace sparsescope::ui {
namespace {

QAbstractButton* makeCard(const Example& example) {
    const Matrix preview = generate(example.preview.toStdString());
    const BinAxis bins = BinAxis::covering(0, preview.rows(), preview.rows(), preview.rows() / 64.0);
    auto* card = new PictureCard(bin_pattern(preview.pattern(), bins, bins));
    card->setText(example.brief);
    card->setObjectName(example.source);
    card->setToolTip(example.title + u'\n' + example.source);
    card->setCursor(Qt::PointingHandCursor);
    card->setMinimumSize(60, 90);
    return card;
}

} // namespace

Welcome::Welcome(Workbench& workbench, FileMenu& files, QWidget* parent) : QWidget(parent) {
    setObjectName("welcome");
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    auto* text = new QLabel(
        tr("<h3>Welcome to SparseScope</h3>Drop a matrix or a workspace on this window, or pick an example. "
           "The panels on the right convert, reorder, factor and solve it."));
    text->setWordWrap(true);
    text->setFixedWidth(fontMetrics().averageCharWidth() * 46);
    auto* open = new QPushButton(tr("Open…"));
    auto* recent = new QPushButton(tr("Recent"));
    auto* lessons = new QPushButton(tr("Lessons"));
    lessons->setObjectName("welcomeLessons");
    recent->setMenu(files.recentMenu());
    recent->setEnabled(!files.recentMenu()->isEmpty());
    recent->setToolTip(tr("The files that you opened last."));
    connect(open, &QPushButton::clicked, files.openAction(), &QAction::trigger);
    connect(lessons, &QPushButton::clicked, this, &Welcome::lessonsWanted);

    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {open, recent, lessons}) {
        buttons->addWidget(button);
    }
    auto* words = new QVBoxLayout;
    words->addStretch();
    words->addWidget(text);
    words->addLayout(buttons);
    words->addStretch();
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 8, 8, 8);
    layout->setSpacing(4);
    layout->addLayout(words);
    layout->addSpacing(12);
    for (const Example& example : examples()) {
        if (!example.preview.isEmpty()) {
            QAbstractButton* card = makeCard(example);
            connect(card, &QAbstractButton::clicked, &workbench,
                    [&workbench, example] { workbench.open(example.source); });
            layout->addWidget(card, 1);
        }
    }
}

std::vector<Example> examples() {
    std::vector<Example> all;
    const QJsonArray listed = QJsonDocument::fromJson(readResource("examples.json")).array();
    for (const QJsonValue example : listed) {
        all.push_back({example[u"title"].toString(), example[u"source"].toString(),
                       example[u"brief"].toString(), example[u"preview"].toString()});
    }
    return all;
}

} // namespace sparsescope::ui
