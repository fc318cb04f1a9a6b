#include "ui/viewers/FindBar.h"

#include "app/base/Error.h"
#include "ui/viewers/ItemViews.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QKeyEvent>

namespace mcpdesk::ui {

FindBar::FindBar(QWidget *target, const QString &name, Kind kind)
    : m_target(target), m_field(searchBox(name)), m_status(new Label({}, Font::Small, Color::Muted))
{
    auto *layout = row({{m_field, 1}, m_status}, space::xs);
    if (kind == Kind::Stepping) {
        layout->addWidget(
            onClick(iconButton("chevron-up", Tr::tr("Previous match")), this, [this] { emit stepped(true); }));
        layout->addWidget(
            onClick(iconButton("chevron-down", Tr::tr("Next match")), this, [this] { emit stepped(false); }));
    }
    layout->addWidget(onClick(iconButton("close", Tr::tr("Close search")), this, [this] { dismiss(); }));
    layout->setContentsMargins(0, 0, 0, space::xs);
    setLayout(layout);
    hide();

    connect(m_field, &QLineEdit::textChanged, this, &FindBar::changed);
    onKey(target, QKeySequence::Find, [this] { open(); });
    onKey(m_field, QKeySequence::Find, [this] { open(); });
}

void FindBar::open()
{
    show();
    m_field->setFocus();
    m_field->selectAll();
}

QString FindBar::text() const
{
    return m_field->text();
}

void FindBar::setStatus(const QString &status)
{
    m_status->setText(status);
}

void FindBar::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Escape)
        dismiss();
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        emit stepped(event->modifiers().testFlag(Qt::ShiftModifier));
    else
        QWidget::keyPressEvent(event);
}

void FindBar::dismiss()
{
    m_field->clear();
    m_target->setFocus();
    hide();
}

} // namespace mcpdesk::ui
