#include "ui/pages/connections/ProxySetup.h"

#include "app/gateway/Relays.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QComboBox>
#include <QPlainTextEdit>

namespace mcpdesk::ui {

QWidget *makeProxySetup(desk::Session &session)
{
    auto *assistants = named(new QComboBox, Tr::tr("Assistant"));
    auto *where = (new Label)->elided();
    auto *text = named(new QPlainTextEdit, Tr::tr("Set-up"));
    text->setReadOnly(true);
    text->setTabChangesFocus(true);
    text->setFont(font(Font::Mono));
    const QList<vendors::AssistantSetup> setups =
        vendors::assistantSetups(gateway::launchOf(gateway::Relay::Proxy, session));
    QObject::connect(assistants, &QComboBox::currentIndexChanged, text, [=](int index) {
        where->setText(setups.at(index).where);
        text->setPlainText(setups.at(index).text);
    });
    for (const vendors::AssistantSetup &setup : setups)
        assistants->addItem(setup.assistant);
    auto *about =
        new Label(Tr::tr("An assistant can reach this server through MCP Desk, with your sign-in and all that it "
                         "allows. It never sees a token, and revoking the sign-in cuts it off too."),
                  Font::Body, Color::Muted);
    auto *copy = copyButton(Tr::tr("Copy the set-up"), [text] { return text->toPlainText(); });
    return widgetOf(
        padded(column({about->wrapped(), row({assistants, {where, 1}, copy}), {text, 1}}, 12), space::m, 12));
}

} // namespace mcpdesk::ui
