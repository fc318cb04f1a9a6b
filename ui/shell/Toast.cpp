#include "ui/shell/Toast.h"

#include "app/base/Error.h"
#include "ui/theme/Paint.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QAccessible>
#include <QPainter>

namespace mcpdesk::ui {

Toast::Toast(QWidget *parent)
    : QWidget(parent), m_spinner(new Spinner), m_text((new Label)->wrapped()), m_button(secondaryButton(Tr::tr("Undo")))
{
    auto *content =
        row({m_spinner, {m_text, 1}, m_button, onClick(iconButton("close", Tr::tr("Dismiss")), this, &QWidget::hide)});
    content->setContentsMargins(shadowExtent + space::m, shadowExtent + space::s, shadowExtent + space::s,
                                shadowExtent + space::s);
    setLayout(content);
    onClick(m_button, this, [this] {
        hide();
        std::exchange(m_action, {})();
    });
    connect(&m_timer, &QTimer::timeout, this, [this] {
        if (!underMouse()) {
            m_timer.stop();
            hide();
        }
    });
    hide();
}

void Toast::say(const QString &text, const QString &actionText, std::function<void()> action)
{
    constexpr int readingMsPerCharacter = 60;
    m_work = nullptr;
    m_spinner->hide();
    m_text->setText(text.left(600));
    m_button->setText(plainMenuText(actionText));
    m_button->setVisible(action != nullptr);
    m_timer.start((action ? 10'000 : 3000) + static_cast<int>(m_text->text().size()) * readingMsPerCharacter);
    m_action = std::move(action);
    place();
    show();
    raise();
    setAccessibleName(m_text->text());
    QAccessibleEvent alert(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

QObject *Toast::startWork(const QString &text)
{
    auto *work = new QObject(this);
    say(text, Tr::tr("Cancel"), [work] { delete work; });
    m_work = work;
    m_timer.stop();
    m_spinner->show();
    place();
    connect(work, &QObject::destroyed, &m_timer, [this, work] {
        if (work == m_work)
            hide();
    });
    return work;
}

void Toast::place()
{
    m_text->setFixedWidth(qMin(520, m_text->fontMetrics().horizontalAdvance(m_text->text()) + space::xs));
    layout()->activate();
    const int wide = layout()->minimumSize().width();
    resize(wide, layout()->totalHeightForWidth(wide));
    move((parentWidget()->width() - width()) / 2, parentWidget()->height() - height() - space::m);
}

void Toast::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    paintFloating(painter, rect().adjusted(shadowExtent, shadowExtent, -shadowExtent, -shadowExtent));
}

} // namespace mcpdesk::ui
