#include "ui/widgets/Labels.h"

#include "app/base/Error.h"
#include "ui/theme/Paint.h"

#include <QDateTime>
#include <QPainter>
#include <QTextDocument>
#include <QTimer>

namespace mcpdesk::ui {

Label::Label(const QString &text, Font role, Color tint) : m_role(role)
{
    setTextFormat(Qt::PlainText);
    setText(text);
    if (role != Font::Body)
        setFont(ui::font(role));
    setColor(tint);
}

void Label::setColor(Color tint)
{
    m_tint = tint;
    // The application's palette carries the two common colours, which spares most labels a connection.
    const bool common = tint == Color::Text || tint == Color::Muted;
    if (!common && !std::exchange(m_followsTheme, true))
        onThemeChange(this, [this] { applyColor(); });
    setForegroundRole(tint == Color::Muted ? QPalette::PlaceholderText : QPalette::WindowText);
    if (m_followsTheme)
        applyColor();
}

void Label::applyColor()
{
    QPalette colors;
    colors.setColor(QPalette::WindowText, color(m_tint));
    colors.setColor(QPalette::Text, color(m_tint));
    setPalette(colors);
}

Label *Label::wrapped()
{
    setWordWrap(true);
    return this;
}

Label *Label::selectable()
{
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    // Selectable text is drawn in the palette's Text colour, whatever the foreground role.
    if (!std::exchange(m_followsTheme, true))
        onThemeChange(this, [this] { applyColor(); });
    applyColor();
    return this;
}

Label *Label::elided()
{
    m_elided = true;
    return this;
}

QSize Label::minimumSizeHint() const
{
    // Neither a long line nor one long word may push the window wider.
    return m_elided || wordWrap() ? QSize(0, fontMetrics().height()) : QLabel::minimumSizeHint();
}

void Label::paintEvent(QPaintEvent *event)
{
    if (!m_elided) {
        QLabel::paintEvent(event);
        return;
    }
    QPainter painter(this);
    // Two more pixels, since the size hint rounds the text's width down.
    paintText(painter, contentsRect().adjusted(0, 0, 2, 0), text(), m_role, m_tint);
}

Label *hint(const QString &text)
{
    return (new Label(text, Font::Small, Color::Muted))->wrapped();
}

Label *caption(const QString &text)
{
    return new Label(text, Font::SmallStrong, Color::Muted);
}

Badge::Badge(const QString &text, Tone tone) : m_tone(tone)
{
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setText(text);
}

void Badge::set(const QString &text, Tone tone)
{
    m_tone = tone;
    setText(text);
    update();
}

QSize Badge::sizeHint() const
{
    return text().isEmpty() ? QSize(0, 0) : badgeSize(text()).boundedTo({240, rowHeight});
}

void Badge::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    paintBadge(painter, rect(), text(), m_tone);
}

IconLabel::IconLabel(const QString &name, Color tint, int extent) : m_name(name), m_tint(tint)
{
    setFixedSize(extent, extent);
}

void IconLabel::set(const QString &name, Color tint)
{
    m_name = name;
    m_tint = tint;
    update();
}

void IconLabel::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    paintIcon(painter, rect(), m_name, m_tint, width());
}

Spinner::Spinner(int extent)
{
    setFixedSize(extent, extent);
    (new QTimer(this))->setSingleShot(true);
    connect(findChild<QTimer *>(), &QTimer::timeout, this, qOverload<>(&QWidget::update));
}

void Spinner::paintEvent(QPaintEvent * /*event*/)
{
    constexpr int sixteenthsPerTurn = 360 * 16;
    const auto turned = static_cast<int>(QDateTime::currentMSecsSinceEpoch() % 1000 * sixteenthsPerTurn / 1000);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color(Color::Accent), 1.75, Qt::SolidLine, Qt::RoundCap));
    painter.drawArc(QRectF(rect()).adjusted(2, 2, -2, -2), -turned, sixteenthsPerTurn * 2 / 3);
    // Each frame asks for the next, so a hidden spinner costs nothing.
    findChild<QTimer *>()->start(40);
}

QString omissionNote(qsizetype characters)
{
    return characters == 1 ? Tr::tr("… and 1 more character") : Tr::tr("… and %n more characters", nullptr, characters);
}

QString plainToolTip(const QString &text)
{
    constexpr qsizetype longest = 1000;
    if (text.isEmpty())
        return {};
    return Qt::convertFromPlainText(text.size() > longest ? text.left(longest) + u'…' : text, Qt::WhiteSpaceNormal);
}

QString plainMenuText(const QString &text)
{
    constexpr qsizetype longest = 80;
    return (text.size() > longest ? text.left(longest) + u'…' : text).simplified().replace('&', "&&");
}

} // namespace mcpdesk::ui
