#include "ui/widgets/Banner.h"

#include "ui/theme/Paint.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/NoticeWindow.h"

#include <QPainter>
#include <QTimer>

namespace mcpdesk::ui {
namespace {

/// A server's message can be megabytes long; the exchange holds all of it.
constexpr qsizetype longestBannerText = 800;

QString bannerText(const QString &text)
{
    constexpr int mostLines = 8;
    const QString kept = text.left(longestBannerText).section('\n', 0, mostLines - 1);
    return kept.size() < text.size() ? kept + u'…' : kept;
}

QString remedyText(Error::Remedy remedy)
{
    switch (remedy) {
    case Error::Remedy::Retry:
        return Tr::tr("Try again");
    case Error::Remedy::SignIn:
        return Tr::tr("Sign in");
    case Error::Remedy::MoreScope:
        return Tr::tr("Ask for more access");
    case Error::Remedy::RegisterAgain:
        return Tr::tr("Register again");
    case Error::Remedy::EditServer:
        return Tr::tr("Edit server");
    case Error::Remedy::None:
        break;
    }
    return {};
}

QString toneIcon(Tone tone)
{
    return tone == Tone::Danger    ? "error"
           : tone == Tone::Warning ? "warning"
           : tone == Tone::Success ? "check-circle"
                                   : "info";
}

} // namespace

Banner::Banner()
    : m_icon(new IconLabel("info")),
      m_mark(row({m_icon}, 0)),
      m_title((new Label({}, Font::Strong))->wrapped()),
      m_text((new Label)->wrapped()->selectable()),
      m_buttons(row({})),
      m_body(column({{column({m_title, m_text}, 2), 1}, m_buttons})),
      m_corner(column({}))
{
    setLayout(padded(row({m_mark, {m_body, 1}, m_corner}), 12, 10));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();
}

void Banner::showError(const Error &error, std::function<void()> retry)
{
    const bool calm = error.kind == Error::Kind::Cancelled;
    //: %1 is a step, such as "Registering the client".
    const QString failed = Tr::tr("%1 failed").arg(describe(error.step));
    showNotice(calm ? Tone::Neutral : Tone::Danger, calm || error.mayHaveRun ? describe(error.step) : failed,
               bannerText(error.cause));
    m_asksForSignIn = error.remedy == Error::Remedy::SignIn || error.remedy == Error::Remedy::MoreScope;
    if (!error.advice.isEmpty())
        m_text->setText(m_text->text() + '\n' + bannerText(error.advice));
    if (error.remedy != Error::Remedy::None && error.remedy != Error::Remedy::Retry) {
        addButton(remedyText(error.remedy), [this, error] {
            if (auto *window = windowAround<NoticeWindow>(this))
                window->applyRemedy(error);
        });
    } else if (retry) {
        addButton(remedyText(Error::Remedy::Retry), std::move(retry));
    }
    if (error.exchange != 0) {
        addButton(Tr::tr("Show exchange"), [this, id = error.exchange] {
            if (auto *window = windowAround<NoticeWindow>(this))
                window->showExchange(id);
        });
    }
}

void Banner::showNotice(Tone tone, const QString &title, const QString &text)
{
    m_tone = tone;
    m_asksForSignIn = false;
    delete std::exchange(m_spinner, nullptr);
    m_icon->set(toneIcon(tone), ink(tone));
    m_icon->show();
    m_title->setText(bannerText(title));
    m_title->setVisible(!title.isEmpty());
    m_text->setText(bannerText(text));
    m_text->setVisible(!text.isEmpty());
    clearLayout(m_buttons);
    clearLayout(m_corner);
    setAccessibleName(m_title->text());
    show();
    update();
}

QObject *Banner::startWork(const QString &text, std::function<void()> cancelled)
{
    constexpr std::chrono::milliseconds unnoticed{300};
    hide();
    delete std::exchange(m_work, new QObject(this));
    m_patience = new QTimer(m_work);
    m_patience->callOnTimeout(this, [this, text, cancelled = std::move(cancelled)] {
        showNotice(Tone::Neutral, text);
        m_icon->hide();
        m_mark->addWidget(m_spinner = new Spinner);
        addButton(Tr::tr("Cancel"), [this, cancelled] {
            delete std::exchange(m_work, nullptr);
            hide();
            if (cancelled)
                cancelled();
        });
    });
    m_patience->start(unnoticed);
    return m_work;
}

void Banner::setVisible(bool visible)
{
    if (m_patience)
        m_patience->stop();
    QWidget::setVisible(visible);
}

QPushButton *Banner::addButton(const QString &text, std::function<void()> action)
{
    if (m_buttons->count() == 0)
        m_buttons->addStretch();
    QPushButton *button = onClick(secondaryButton(text), this, std::move(action));
    m_buttons->insertWidget(m_buttons->count() - 1, button);
    return button;
}

void Banner::addDismiss()
{
    m_corner->addWidget(onClick(iconButton("close", Tr::tr("Dismiss")), this, [this] { hide(); }));
}

void Banner::takeSignIn()
{
    if (m_asksForSignIn && !isHidden())
        showNotice(Tone::Neutral, Tr::tr("You have signed in since this was refused"), Tr::tr("Try it again."));
}

void Banner::resizeEvent(QResizeEvent * /*event*/)
{
    // Across a whole page, the buttons stand beside the text and leave the height to the page.
    constexpr int wide = 900;
    m_body->setDirection(width() >= wide ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    for (QLayout *side : {m_mark, m_corner})
        layout()->setAlignment(side, width() >= wide ? Qt::AlignVCenter : Qt::AlignTop);
}

void Banner::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    QColor border = color(ink(m_tone));
    border.setAlpha(50);
    if (m_tone == Tone::Neutral)
        paintBox(painter, rect(), color(Color::Sunken), color(Color::Border), space::s);
    else
        paintBox(painter, rect(), wash(m_tone), border, space::s);
}

} // namespace mcpdesk::ui
