#include "ui/pages/primitives/QuestionCard.h"

#include "app/base/Async.h"
#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/json/Preview.h"
#include "app/net/Address.h"
#include "app/net/Browser.h"
#include "app/schema/Arguments.h"
#include "ui/forms/Form.h"
#include "ui/forms/TextArea.h"
#include "ui/viewers/PaneStack.h"
#include "ui/viewers/TextView.h"
#include "ui/viewers/json/TreePane.h"
#include "ui/viewers/result/BlockList.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"

#include <QKeyEvent>
#include <QTimer>

namespace mcpdesk::ui {
namespace {

constexpr int questionHeight = 200;

/// All of a server's words, as plain text in which nothing can be clicked.
QWidget *questionText(const QString &text)
{
    if (text.size() <= 240 && text.count(u'\n') < 4)
        return (new Label(text))->wrapped()->selectable();
    auto *view = new TextView;
    view->setText(text);
    view->fitHeight(5);
    return view;
}

QWidget *sunkenUrl(const QString &url)
{
    auto *view = named(new TextView, Tr::tr("Whole address"));
    view->setText(url);
    view->fitHeight(4);
    return new Card(padded(column({view}), space::xs, 0), Color::Sunken);
}

QStringList urlWarnings(const QUrl &url)
{
    QStringList warnings;
    const QString host = url.host(QUrl::FullyEncoded);
    if (host.startsWith(u"xn--") || host.contains(u".xn--"))
        warnings += Tr::tr("This name is Punycode. A browser may show it as %1, which can imitate another site.")
                        .arg(QUrl::fromAce(host.toLatin1(), QUrl::IgnoreIDNWhitelist));
    if (!url.userInfo().isEmpty())
        warnings += Tr::tr("What stands before the @ is not the site's name.");
    if (url.scheme() == u"http" && !net::isLoopback(url))
        warnings += Tr::tr("The page is not encrypted: enter nothing private there.");
    return warnings;
}

/// A sampling request as the messages of a prompt, its system prompt first.
json::Value conversationOf(const json::Value &params)
{
    using json::Value;
    Value messages = Value::array();
    if (params["systemPrompt"].exists())
        messages.append(Value::object(
            {{"role", "system"}, {"content", Value::object({{"type", "text"}, {"text", params["systemPrompt"]}})}}));
    for (const Value &message : params["messages"].items())
        messages.append(message);
    return Value::object({{"messages", messages}});
}

} // namespace

QuestionCard::QuestionCard(desk::Session &session, mcp::InputRequest &request)
    : m_session(session), m_request(&request), m_others(new Badge)
{
    using Kind = mcp::InputRequest::Kind;
    const Parts parts = request.kind() == Kind::Form  ? formParts()
                        : request.kind() == Kind::Url ? urlParts()
                                                      : samplingParts();
    const QString title = parts.title.arg(session.server().label().left(120));
    setAccessibleName(title);
    m_answer = parts.answer;
    m_focusField = parts.focusField;
    // A second Ctrl+Enter that was meant for Run can arrive just after the question does.
    constexpr std::chrono::milliseconds unread{500};
    QTimer::singleShot(unread, this, [this] { m_takesKeys = true; });

    QBoxLayout *buttons = row({parts.answer, answering(secondaryButton(Tr::tr("Decline")), &mcp::InputRequest::decline),
                               Stretch{}, m_others});
    if (request.kind() != Kind::Sampling)
        buttons->insertWidget(2, answering(quietButton(Tr::tr("Cancel")), &mcp::InputRequest::dismiss));
    QBoxLayout *words =
        column({row({new IconLabel(parts.iconName, Color::Accent), {(new Label(title, Font::Heading))->wrapped(), 1}}),
                questionText(parts.message), hint(parts.note), Stretch{}});
    QBoxLayout *body = column({{parts.body, 1}}, 0);
    // The buttons follow what is filled in, on screen and so for Tab.
    if (parts.reply) {
        words->addWidget(parts.reply);
        words->addLayout(buttons);
    } else {
        body->addWidget(divider());
        body->addLayout(padded(buttons, space::m, space::s));
    }
    setLayout(padded(row({{padded(words, space::m, 12), 2}, divider(Qt::Vertical), {body, 3}}, 0), 1));
}

bool QuestionCard::event(QEvent *event)
{
    // Ctrl+Enter answers here, and must not run the tool that is open behind the question.
    if (event->type() == QEvent::ShortcutOverride) {
        const auto *key = static_cast<QKeyEvent *>(event);
        if (key->modifiers().testFlag(Qt::ControlModifier) &&
            (key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter)) {
            if (m_takesKeys && !key->isAutoRepeat())
                later(m_answer, [button = m_answer] { button->click(); });
            event->accept();
            return true;
        }
    }
    return Card::event(event);
}

void QuestionCard::takeFocus()
{
    setFocus();
    if (m_focusField)
        m_focusField();
}

void QuestionCard::setOthersWaiting(qsizetype count)
{
    m_others->set(count > 0 ? Tr::tr("%n more", nullptr, count) : QString(), Tone::Accent);
}

QPushButton *QuestionCard::answering(QPushButton *button, std::function<void(mcp::InputRequest &)> action)
{
    return onClick(button, this, [this, action = std::move(action)] {
        if (m_request)
            action(*m_request);
    });
}

QuestionCard::Parts QuestionCard::formParts()
{
    auto *form = named(new Form, Tr::tr("Your answer"));
    form->setSchema(m_request->schema(), [form, defaults = m_request->defaults()] { form->setValue(defaults); });
    form->setContentsMargins(space::m, space::s, space::xs, 0);
    constexpr qsizetype heightOfField = 72;
    form->setFixedHeight(std::clamp<qsizetype>(m_request->schema()["properties"].size() * heightOfField,
                                               2 * heightOfField, questionHeight));
    const auto send = [this, form] {
        if (!m_request)
            return;
        const json::Value content = form->value();
        for (const json::Path &path : schema::secretPaths(form->schema(), content))
            m_session.desk().redactor().remember(json::plainText(json::find(content, path)));
        m_request->accept(content);
    };
    return {.iconName = "message",
            .title = Tr::tr("%1 asks for information"),
            .message = m_request->message(),
            .note = Tr::tr("Your answer goes to this server. It should never ask for a password or a key this way."),
            .body = form,
            .answer = onClick(primaryButton(Tr::tr("Send answer")), this, [form, send] { form->ifValid(send); }),
            .focusField = [form] { form->focusField(); }};
}

QuestionCard::Parts QuestionCard::urlParts()
{
    const QUrl url = m_request->url();
    const bool openable = net::isWebUrl(url);
    auto *banner = new Banner;
    auto *host = (new Label(url.host(QUrl::FullyEncoded), Font::Title))->wrapped();
    QWidget *address = sunkenUrl(openable ? url.toString(QUrl::FullyEncoded) : m_request->params()["url"].toString());
    QWidget *body = widgetOf(padded(column({named(host, Tr::tr("Site")), address, banner, Stretch{}}), space::m, 12));
    host->setVisible(openable);
    if (!openable)
        banner->showNotice(Tone::Danger, {},
                           Tr::tr("This is not a valid http or https address, so it cannot be opened."));
    else if (const QStringList warnings = urlWarnings(url); !warnings.isEmpty())
        banner->showNotice(Tone::Warning, {}, warnings.join(u'\n'));

    QPushButton *open = primaryButton(Tr::tr("Open in browser"), "external");
    open->setEnabled(openable);
    return {.iconName = "globe",
            .title = Tr::tr("%1 asks you to open a page"),
            .message = m_request->message(),
            .note = Tr::tr(
                "Open it only if you trust this site. MCP Desk does not load it, and cannot see what you do there."),
            .body = body,
            .answer = answering(open, [this, open, banner](mcp::InputRequest &) { openUrl(open, banner); })};
}

void QuestionCard::openUrl(QPushButton *button, Banner *banner)
{
    if (!m_opened) {
        if (const Result<> started = net::openInBrowser(m_request->url()); !started) {
            banner->showError(started.error());
            return;
        }
    }
    // A stateless server is asked again on our consent, so there it waits until the user is through.
    if (std::exchange(m_opened, true) || !m_session.info().isModern()) {
        m_request->accept();
        return;
    }
    button->setText(Tr::tr("Continue"));
    button->setIcon(icon("check", Color::OnFill));
    banner->showNotice(Tone::Accent, {}, Tr::tr("Finish in the browser, then continue here."));
}

QuestionCard::Parts QuestionCard::samplingParts()
{
    const json::Value params = m_request->params();
    auto *panes = new PaneStack(Tr::tr("Sampling request"));
    panes->setPanes(
        {{Tr::tr("Messages"),
          [params] { return new BlockList(std::make_shared<mcp::ResultDigest>(conversationOf(params)), {}); }},
         {Tr::tr("Whole request"), [params] { return new TreePane(params); }}});
    auto *reply = named(new TextArea, Tr::tr("Your reply"));
    reply->setPlaceholderText(Tr::tr("Write the reply that a model would give"));
    reply->setFixedHeight(56);
    QWidget *body = widgetOf(padded(column({panes}), 12, space::s));
    body->setFixedHeight(questionHeight + 32);

    const auto send = [reply](mcp::InputRequest &request) { request.answerSampling(reply->exactText()); };
    return {.iconName = "sparkle",
            .title = Tr::tr("%1 asks for a model's reply"),
            .message = Tr::tr("No model is involved here: what you write is sent as its reply."),
            .note = params["maxTokens"].exists()
                        ? Tr::tr("The server's limit on tokens: %1").arg(json::preview(params["maxTokens"], 20))
                        : QString(),
            .body = body,
            .reply = reply,
            .answer = answering(primaryButton(Tr::tr("Send reply")), send),
            .focusField = [reply] { reply->setFocus(); }};
}

} // namespace mcpdesk::ui
