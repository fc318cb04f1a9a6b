#include "ui/widgets/Controls.h"

#include "app/base/Error.h"
#include "ui/theme/Paint.h"
#include "ui/theme/Style.h"
#include "ui/widgets/Labels.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QTimer>

namespace mcpdesk::ui {
namespace {

constexpr const char *searchProperty = "search";

/// A quick server answers between the clicks of a double click, and the second would send the write again.
class OnceButton : public QPushButton {
public:
    using QPushButton::QPushButton;

protected:
    void mouseDoubleClickEvent(QMouseEvent * /*event*/) override {}
};

QPushButton *makeButton(const QString &text, const QIcon &picture, ButtonLook look)
{
    auto *button = look == ButtonLook::Quiet ? new QPushButton(picture, text) : new OnceButton(picture, text);
    button->setProperty(lookProperty, static_cast<int>(look));
    button->setFont(font(Font::Strong));
    button->setAutoDefault(false);
    button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    return button;
}

class SearchField : public QLineEdit {
protected:
    void keyPressEvent(QKeyEvent *event) override
    {
        if (event->key() == Qt::Key_Escape && !text().isEmpty())
            clear();
        else
            QLineEdit::keyPressEvent(event);
    }

    void paintEvent(QPaintEvent *event) override
    {
        QLineEdit::paintEvent(event);
        QPainter painter(this);
        paintIcon(painter, QRect(2, 0, rowHeight, height()), "search", Color::Muted, 14);
    }
};

} // namespace

QPushButton *primaryButton(const QString &text, const QString &iconName)
{
    return makeButton(text, icon(iconName, Color::OnFill), ButtonLook::Primary);
}

QPushButton *secondaryButton(const QString &text, const QString &iconName)
{
    return makeButton(text, icon(iconName), ButtonLook::Secondary);
}

QPushButton *dangerButton(const QString &text, const QString &iconName)
{
    return makeButton(text, icon(iconName, Color::OnFill), ButtonLook::Danger);
}

QPushButton *quietButton(const QString &text, const QString &iconName)
{
    return makeButton(text, icon(iconName), ButtonLook::Quiet);
}

QToolButton *iconButton(const QString &iconName, const QString &name)
{
    auto *button = named(new QToolButton, name);
    button->setIcon(icon(iconName));
    button->setToolTip(plainToolTip(name));
    button->setAutoRaise(true);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

QToolButton *copyButton(const QString &name, std::function<QString()> text)
{
    QToolButton *button = iconButton("copy", name);
    return onClick(button, button, [button, text = std::move(text)] { copyWithTick(button, text()); });
}

void copyWithTick(QAbstractButton *button, const QString &text)
{
    QGuiApplication::clipboard()->setText(text);
    button->setIcon(icon("check", Color::Success));
    QTimer::singleShot(1500, button, [button] { button->setIcon(icon("copy")); });
}

QLineEdit *dataField(const QString &text, const QString &placeholder)
{
    auto *field = new QLineEdit;
    field->setMaxLength(std::numeric_limits<int>::max());
    field->setFont(font(Font::Mono));
    field->setPlaceholderText(placeholder);
    field->setText(text);
    field->setCursorPosition(0);
    return field;
}

QLineEdit *searchBox(const QString &name)
{
    auto *box = named(new SearchField, name);
    box->setProperty(searchProperty, true);
    box->setPlaceholderText(name);
    box->setTextMargins(18, 0, 0, 0);
    box->setClearButtonEnabled(true);
    box->findChild<QToolButton *>()->setAccessibleName(Tr::tr("Clear"));
    return box;
}

void focusSearchBox(QWidget *near)
{
    for (; near; near = near->parentWidget()) {
        for (QLineEdit *box : near->findChildren<QLineEdit *>()) {
            if (box->isVisible() && box->property(searchProperty).toBool()) {
                box->setFocus(Qt::ShortcutFocusReason);
                box->selectAll();
                return;
            }
        }
    }
}

void setInvalid(QWidget *field, bool invalid)
{
    field->setProperty(invalidProperty, invalid);
    field->update();
}

QTabBar *pageTabs(const QString &name)
{
    auto *tabs = named(new QTabBar, name);
    tabs->setDrawBase(false);
    tabs->setExpanding(false);
    tabs->setUsesScrollButtons(false);
    return tabs;
}

SegmentedTabs::SegmentedTabs(const QString &name, const QStringList &titles)
{
    setAccessibleName(name);
    setProperty(segmentedProperty, true);
    setDrawBase(false);
    setExpanding(false);
    setUsesScrollButtons(false);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    for (const QString &title : titles)
        addTab(title);
}

void SegmentedTabs::paintEvent(QPaintEvent *event)
{
    {
        QPainter painter(this);
        paintBox(painter, rect(), wash(Tone::Neutral), {}, cornerRadius + 1);
    }
    QTabBar::paintEvent(event);
}

} // namespace mcpdesk::ui
