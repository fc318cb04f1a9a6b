#include "ui/shell/SignInPanel.h"

#include "app/net/Browser.h"
#include "ui/shell/Connector.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {
namespace {

QLayout *signInLinkRow(const QUrl &url, Banner *problem)
{
    auto *link = named(dataField(url.toString(QUrl::FullyEncoded)), Tr::tr("Sign-in link"));
    link->setReadOnly(true);
    const auto open = [url, problem] {
        if (const Result<> opened = net::openInBrowser(url); !opened)
            problem->showError(opened.error());
    };
    return row({{link, 1},
                copyButton(Tr::tr("Copy the link"), [link] { return link->text(); }),
                onClick(secondaryButton(Tr::tr("Open"), "external"), problem, open)},
               space::xs);
}

QWidget *deviceCodeBox(const QString &code)
{
    Label *shown = named(new Label(code.left(40), Font::Title), Tr::tr("Device code"))->selectable();
    return new Card(
        padded(row({Stretch{}, shown, copyButton(Tr::tr("Copy the code"), [code] { return code; }), Stretch{}}), 12),
        Color::Sunken);
}

QLayout *callbackRows(Connector &connector, const QUrl &callback, Banner *problem)
{
    auto *address = named(dataField({}, callback.toString() + "?code=…"), Tr::tr("Callback address"));
    const auto paste = [&connector, address, problem] {
        const auto authenticator = connector.session().authenticator();
        if (!authenticator)
            return;
        if (const Result<> taken = authenticator->pasteCallback(address->text().trimmed()); !taken)
            problem->showError(taken.error());
    };
    QObject::connect(address, &QLineEdit::returnPressed, problem, paste);
    return column({hint(Tr::tr("Is the browser on another machine? Paste the address that it ends on.")),
                   row({{address, 1}, onClick(secondaryButton(Tr::tr("Continue")), problem, paste)}, space::xs)},
                  space::xs);
}

QLayout *questionRows(Connector &connector, const QString &question)
{
    const auto accept = [&connector] {
        if (const auto authenticator = connector.session().authenticator())
            authenticator->answerQuestion(true);
    };
    return column({new Label(Tr::tr("Do you trust this provider?"), Font::Heading),
                   (new Label(question))->wrapped()->selectable(),
                   hint(Tr::tr("Your answer holds for this server until the provider's name or addresses change.")),
                   row({Stretch{}, onClick(secondaryButton(Tr::tr("Cancel")), &connector, &Connector::cancelSignIn),
                        onClick(primaryButton(Tr::tr("Trust and sign in")), &connector, accept)})},
                  12);
}

QLayout *waitingRows(Connector &connector, const auth::Prompt &prompt)
{
    const bool device = !prompt.userCode.isEmpty();
    auto *problem = new Banner;
    auto *content =
        column({row({new Spinner(20), {new Label(Tr::tr("Continue in your browser"), Font::Heading), 1}}),
                (new Label((device ? Tr::tr("Open the link on any device, and enter or compare this code at %1.")
                                   : Tr::tr("Approve the request at %1. This page goes on by itself."))
                               .arg(prompt.url.host(QUrl::FullyEncoded)),
                           Font::Body, Color::Muted))
                    ->wrapped(),
                problem},
               12);
    if (device)
        content->addWidget(deviceCodeBox(prompt.userCode));
    content->addLayout(signInLinkRow(prompt.url, problem));
    auto *buttons = row({Stretch{}, onClick(secondaryButton(Tr::tr("Cancel")), &connector, &Connector::cancelSignIn)});
    if (!device) {
        content->addLayout(callbackRows(connector, prompt.callbackUrl, problem));
        QPushButton *again =
            onClick(quietButton(Tr::tr("Register again"), "refresh"), &connector, &Connector::registerAgain);
        again->setToolTip(Tr::tr("Use this if the page says that it does not know this client"));
        buttons->insertWidget(0, again);
    }
    content->addLayout(buttons);
    if (!prompt.warning.isEmpty())
        problem->showNotice(Tone::Warning, Tr::tr("An answer was refused"), prompt.warning);
    else if (!prompt.browserProblem.isEmpty())
        problem->showNotice(Tone::Warning, Tr::tr("No browser was opened"), prompt.browserProblem);
    return content;
}

} // namespace

QWidget *makeSignInPanel(Connector &connector, const auth::Prompt &prompt)
{
    QLayout *content =
        prompt.question.isEmpty() ? waitingRows(connector, prompt) : questionRows(connector, prompt.question);
    auto *card = new Card(padded(content, space::l, 20));
    return scrolling(widgetOf(padded(column({Stretch{}, centered(card, 520), Stretch{}}), space::s)));
}

} // namespace mcpdesk::ui
