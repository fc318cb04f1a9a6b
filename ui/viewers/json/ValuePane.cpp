#include "ui/viewers/json/ValuePane.h"

#include "ui/viewers/FindBar.h"
#include "ui/viewers/ItemViews.h"
#include "ui/viewers/LatestJob.h"
#include "ui/viewers/TextView.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QAbstractItemView>
#include <QAction>
#include <QClipboard>
#include <QGuiApplication>

namespace mcpdesk::ui {
namespace {

/// The key that a value stands under, looking past the indexes of lists.
QString nearestKey(const json::Path &path)
{
    const auto isKey = [](const json::PathStep &step) { return std::holds_alternative<QString>(step); };
    const auto found = std::find_if(path.rbegin(), path.rend(), isKey);
    return found == path.rend() ? QString() : std::get<QString>(*found);
}

} // namespace

ValuePane::ValuePane()
    : m_buttons(row({}, 0)),
      m_path((new Label({}, Font::Mono, Color::Muted))->elided()),
      m_whole(named(new TextView, Tr::tr("Selected value"))),
      m_wholeBox(new Card(padded(column({m_whole}), space::xs, 0), Color::Sunken)),
      m_copying(new LatestJob(this)),
      m_decoding(new LatestJob(this))
{
    m_whole->fitHeight(5);
    m_wholeBox->hide();
}

QBoxLayout *ValuePane::build(QAbstractItemView *view, FindBar *findBar)
{
    m_view = view;
    QBoxLayout *footer = row({Gap{space::xs}, {m_path, 1}, m_buttons}, space::xs);
    setLayout(column({findBar, {view, 1}, m_wholeBox, footer}, 2));
    setFocusProxy(view);

    view->setFont(ui::font(Font::Mono));
    view->setContextMenuPolicy(Qt::ActionsContextMenu);
    addValueAction("copy", Tr::tr("Copy value"), [this] { copyValue(); });
    addValueAction("link", Tr::tr("Copy path"),
                   [this] { QGuiApplication::clipboard()->setText(json::toString(m_picked.path)); });
    onKey(view, QKeySequence::Copy, [this] { copyValue(); });
    connect(view->selectionModel(), &QItemSelectionModel::currentChanged, this, &ValuePane::pick);
    connect(view->model(), &QAbstractItemModel::modelReset, this, [this] { pick({}); });
    return footer;
}

void ValuePane::offerSending()
{
    addValueAction("send", Tr::tr("Send to a field"),
                   [this] { emit valueSent(m_picked.value, nearestKey(m_picked.path)); });
}

void ValuePane::addValueAction(const QString &iconName, const QString &title, std::function<void()> run)
{
    auto *action = new QAction(icon(iconName), title, this);
    action->setEnabled(false);
    connect(action, &QAction::triggered, this, std::move(run));
    m_view->addAction(action);
    QToolButton *button = iconButton(iconName, title);
    button->setDefaultAction(action);
    m_buttons->addWidget(button);
}

void ValuePane::pick(const QModelIndex &index)
{
    m_picked = index.isValid() ? pickedAt(index) : Picked();
    m_path->setText(json::toString(m_picked.path).right(cellLength));
    for (QAction *action : m_view->actions())
        action->setEnabled(m_picked.value.exists());

    constexpr qsizetype fitsInACell = 40;
    const json::Value value = m_picked.value;
    const qsizetype size = std::ssize(value.spelling());
    m_wholeBox->setVisible(size > fitsInACell);
    m_whole->setBytes({});
    m_decoding->run(
        size, [value] { return value.isNumber() ? json::print(value) : value.toUtf8(); },
        [this](const QByteArray &text) { m_whole->setBytes(text); });
}

void ValuePane::copyValue()
{
    if (!m_picked.value.exists())
        return;
    const json::Value value = m_picked.value;
    m_copying->run(
        workSize(value), [value] { return QString::fromUtf8(value.isString() ? value.toUtf8() : readableJson(value)); },
        [](const QString &text) { QGuiApplication::clipboard()->setText(text); });
}

} // namespace mcpdesk::ui
