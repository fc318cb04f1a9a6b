#include "ui/pages/connections/AccountPane.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/net/Address.h"
#include "app/vendors/Faults.h"
#include "ui/pages/connections/ConnectionList.h"
#include "ui/pages/connections/SandboxControls.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/MarkdownView.h"
#include "ui/widgets/StateView.h"

namespace mcpdesk::ui {

AccountPane::AccountPane(desk::Session &session)
    : m_session(session),
      m_connections(session),
      m_pages(new QStackedWidget),
      m_states(new StateView(m_pages)),
      m_banner(new Banner),
      m_promise(hint()),
      m_email(named(new QLineEdit, Tr::tr("Email address"))),
      m_password(named(new QLineEdit, Tr::tr("Password"))),
      m_signIn(primaryButton(Tr::tr("Show assistants"), "users"))
{
    m_pages->addWidget(buildSignIn());
    setLayout(column({m_states}));
    find();
}

AccountPane::~AccountPane()
{
    // The widgets' requests go before the account that carries them.
    delete m_states;
}

QWidget *AccountPane::buildSignIn()
{
    m_password->setEchoMode(QLineEdit::Password);
    onClick(m_signIn, this, &AccountPane::signIn);
    connect(m_email, &QLineEdit::returnPressed, m_password, qOverload<>(&QWidget::setFocus));
    connect(m_password, &QLineEdit::returnPressed, m_signIn, &QPushButton::click);
    auto *fields = row({{column({caption(Tr::tr("Email address")), m_email}, space::xs), 1},
                        {column({caption(Tr::tr("Password")), m_password}, space::xs), 1}},
                       12);
    auto *ownPage =
        onClick(quietButton(Tr::tr("Open the service's own page"), "external"), this, &AccountPane::openOwnPage);
    auto *form = column({new Label(Tr::tr("Sign in to see which assistants can use your account"), Font::Heading),
                         m_promise, m_banner, fields, row({m_signIn, ownPage, Stretch{}})},
                        12);
    return scrolling(widgetOf(padded(column({Stretch{}, centered(widgetOf(form), 520), Stretch{}}, 0))));
}

void AccountPane::find()
{
    QObject *work = m_states->startWork(Tr::tr("Asking the service…"), [this] { find(); });
    m_connections.find(work, [this](const Result<bool> &found) {
        if (!found)
            return m_states->showError(found.error(), [this] { find(); });
        if (*found) {
            fillPracticeAccount();
            return showSignIn();
        }
        const Error why = m_connections.unsupported();
        m_states->showEmpty("users", why.cause, why.advice);
        if (!m_connections.page().isEmpty())
            m_states->addButton(onClick(primaryButton(Tr::tr("Open the service's own page"), "external"), this,
                                        &AccountPane::openOwnPage));
    });
}

void AccountPane::showSignIn(const std::optional<Error> &why)
{
    m_promise->setText(
        Tr::tr("Use the email address and password of the service's website. The password is sent only to "
               "%1, and is not stored.")
            .arg(m_connections.account()->origin()));
    if (why)
        m_banner->showError(*why);
    else
        m_banner->hide();
    m_pages->setCurrentIndex(0);
    m_states->showContent();
    // The focus stays in a field that the user has gone to meanwhile.
    if (isVisible() && (why || !qobject_cast<QLineEdit *>(window()->focusWidget())))
        (why ? m_password : m_email)->setFocus();
}

/// As a practice server's own sign-in page does.
void AccountPane::fillPracticeAccount()
{
    const QList<net::Exchange> &traffic = m_session.desk().traffic().exchanges();
    const auto practice = std::ranges::find_if(traffic, [this](const net::Exchange &exchange) {
        return net::sameOrigin(exchange.url, m_session.server().url) && !vendors::faultControls(exchange).isEmpty();
    });
    if (practice == traffic.end())
        return;
    m_door = std::make_unique<SandboxControls>(m_session.desk().redactor());
    vendors::findPracticeAccount(m_door->http, vendors::faultControls(*practice), m_states,
                                 [this](const Result<vendors::PracticeAccount> &account) {
                                     if (account && m_email->text().isEmpty() && m_password->text().isEmpty()) {
                                         m_email->setText(account->email);
                                         m_password->setText(account->password);
                                     }
                                 });
}

void AccountPane::signIn()
{
    for (QLineEdit *field : {m_password, m_email}) {
        setInvalid(field, field->text().isEmpty());
        if (field->text().isEmpty())
            field->setFocus();
    }
    if (m_email->text().isEmpty() || m_password->text().isEmpty())
        return;
    m_signIn->setEnabled(false);
    QObject *work = m_banner->startWork(Tr::tr("Signing in…"), [this] { m_signIn->setEnabled(true); });
    m_connections.account()->signIn(m_email->text(), m_password->text(), work, [this](const Result<> &signedIn) {
        m_signIn->setEnabled(true);
        m_banner->hide();
        if (signedIn)
            showList();
        else
            showSignIn(signedIn.error());
    });
    // Unlike clear(), this empties the undo history too.
    m_password->setText({});
}

void AccountPane::showList()
{
    if (m_list)
        m_list->deleteLater();
    m_list = new ConnectionList(m_connections, [this](const std::optional<Error> &why) { showSignIn(why); });
    m_pages->setCurrentIndex(m_pages->addWidget(m_list));
}

void AccountPane::openOwnPage() const
{
    openWebLink(m_connections.page());
}

} // namespace mcpdesk::ui
