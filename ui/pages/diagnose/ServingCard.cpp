#include "ui/pages/diagnose/ServingCard.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/gateway/Relays.h"
#include "ui/pages/diagnose/SupportPages.h"
#include "ui/pages/diagnose/SupportParts.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {
namespace {

class ServingCard : public QWidget {
public:
    ServingCard(secrets::Redactor &redactor, Serving serving) : m_redactor(redactor), m_serving(std::move(serving))
    {
        QBoxLayout *content =
            column({new Label(m_serving.title, Font::Heading), hint(m_serving.explanation), Gap{space::xs},
                    caption(Tr::tr("For an assistant that takes a URL")),
                    row({m_start, m_stop, {copyableField(m_url, Tr::tr("Local URL")), 1}}), m_status, Gap{space::s},
                    caption(Tr::tr("For an assistant that takes a command")),
                    copyableField(dataField(joinWords(m_serving.command)), Tr::tr("Command")), Stretch{}});
        QWidget *card = widgetOf(padded(content));
        card->setMaximumWidth(800);
        setLayout(column({scrolling(card)}));
        showState();
    }

private:
    void start()
    {
        m_front = new gateway::HttpFront(m_serving.makeResponder, this);
        connect(m_front, &gateway::HttpFront::logged, m_status, &QLabel::setText);
        m_redactor.remember(m_front->secret());
        const Result<> listening = m_front->listen(0);
        if (!listening)
            delete std::exchange(m_front, nullptr);
        showState();
        if (!listening)
            m_status->setText(listening.error().toString());
    }

    void stop()
    {
        gateway::HttpFront *front = std::exchange(m_front, nullptr);
        front->close(front, [front] { front->deleteLater(); });
        showState();
    }

    void showState()
    {
        m_start->setVisible(!m_front);
        m_stop->setVisible(m_front);
        m_url->setText(m_front ? m_front->url().toString() : QString());
        m_url->setCursorPosition(0);
        m_status->setText(Tr::tr("The URL holds a secret, works only on this machine, and is new on each start."));
    }

    secrets::Redactor &m_redactor;
    Serving m_serving;
    QPushButton *m_start = onClick(primaryButton(Tr::tr("Start listening"), "play"), this, [this] { start(); });
    QPushButton *m_stop = onClick(secondaryButton(Tr::tr("Stop listening"), "stop"), this, [this] { stop(); });
    QLineEdit *m_url = dataField({}, Tr::tr("Not listening"));
    Label *m_status = (new Label({}, Font::Small, Color::Muted))->elided();
    gateway::HttpFront *m_front = nullptr;
};

} // namespace

QWidget *makeServingCard(secrets::Redactor &redactor, const Serving &serving)
{
    return new ServingCard(redactor, serving);
}

QWidget *makeTapPane(Shell & /*shell*/, desk::Session &session)
{
    const vendors::Launch launch = gateway::launchOf(gateway::Relay::Tap, session);
    QStringList environment;
    for (const auto &[name, value] : launch.environment)
        environment += name + '=' + value;
    if (!environment.isEmpty())
        environment.prepend("env");
    return makeServingCard(
        session.desk().redactor(),
        {.title = Tr::tr("Watch a real assistant"),
         .explanation =
             Tr::tr("Point the assistant here in place of the server. Its messages pass unchanged, under your "
                    "sign-in, and appear in Traffic and History."),
         .command = environment + launch.command,
         .makeResponder = [&session] { return gateway::makeRelay(gateway::Relay::Tap, session); }});
}

} // namespace mcpdesk::ui
