#include "ui/shell/settings/ServerForm.h"

#include "app/auth/Parameters.h"
#include "app/auth/Registration.h"
#include "app/mcp/Client.h"
#include "ui/pages/Shell.h"
#include "ui/shell/settings/SettingsColumn.h"
#include "ui/viewers/SaveFile.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>

namespace mcpdesk::ui {
namespace {

tl::unexpected<Error> wrongSetting(const QString &cause)
{
    return fail(Error::Kind::Usage, Step::Input, cause, Tr::tr("Correct the marked field, then save again."));
}

/// `titles` are in the order of the enum.
template <class Enum> QComboBox *enumChoice(Enum &value, const QStringList &titles)
{
    auto *choice = new QComboBox;
    choice->addItems(titles);
    choice->setCurrentIndex(static_cast<int>(value));
    QObject::connect(choice, &QComboBox::currentIndexChanged, choice,
                     [&value](int index) { value = static_cast<Enum>(index); });
    return choice;
}

QCheckBox *switchField(bool &value, const QString &text)
{
    auto *box = new QCheckBox(text);
    box->setChecked(value);
    QObject::connect(box, &QCheckBox::toggled, box, [&value](bool checked) { value = checked; });
    return box;
}

QWidget *withCompanion(QWidget *input, QWidget *companion)
{
    QWidget *both = widgetOf(row({{input, 1}, companion}));
    both->setFocusProxy(input);
    return both;
}

Result<> readSeconds(const QString &typed, std::optional<std::chrono::milliseconds> &timeout)
{
    constexpr double longestSeconds = 1e6;
    bool number = false;
    const double seconds = typed.toDouble(&number);
    if (typed.isEmpty())
        timeout.reset();
    else if (number && (seconds == 0 || (seconds >= 0.001 && seconds <= longestSeconds)))
        timeout = std::chrono::milliseconds(qRound64(seconds * 1000));
    else
        return wrongSetting(Tr::tr("This needs a number of seconds, up to a million."));
    return {};
}

} // namespace

ServerForm::ServerForm(store::Server server)
    : m_server(std::move(server)), m_kind(new SegmentedTabs(Tr::tr("Kind"), {Tr::tr("URL"), Tr::tr("Command")}))
{
    m_kind->setCurrentIndex(m_server.isStdio() ? 1 : 0);
    const QList<QWidget *> groups{buildAddress(), buildProgram(), buildSignIn(),
                                  buildClient(),  buildNetwork(), buildProtocol()};
    setLayout(column({settingsColumn(groups)}));
    const auto showKind = [this] {
        for (QWidget *part : std::as_const(m_forUrl))
            part->setVisible(!isStdio());
        for (QWidget *part : std::as_const(m_forCommand))
            part->setVisible(isStdio());
    };
    connect(m_kind, &QTabBar::currentChanged, this, showKind);
    showKind();
    setFocusProxy(m_fields.first().first);
}

Result<store::Server> ServerForm::read()
{
    for (const auto &[field, reader] : std::as_const(m_fields)) {
        const Result<> taken = field->isVisibleTo(this) ? reader(field->text()) : Result<>();
        setInvalid(field, !taken);
        if (!taken) {
            field->setFocus();
            findChild<QScrollArea *>()->ensureWidgetVisible(field);
            return fail(taken.error());
        }
    }
    for (const auto &collect : std::as_const(m_collectors))
        collect();
    store::Server server = m_server;
    server.name = server.name.trimmed();
    return server;
}

bool ServerForm::isStdio() const
{
    return m_kind->currentIndex() == 1;
}

Result<> ServerForm::readAddress(const QString &typed)
{
    const bool refersToVariable = !isStdio() && !m_server.importedFrom.isEmpty() && typed.contains("${");
    const Result<store::Server> parsed = refersToVariable ? store::Server{.urlTemplate = typed.trimmed()}
                                                          : store::parseAddress(isStdio() ? "stdio:" + typed : typed);
    if (parsed && !parsed->environment.isEmpty()) {
        return fail(Error::Kind::Usage, Step::Input,
                    Tr::tr("%1 is a variable, not a program.").arg(parsed->environment.first().name),
                    Tr::tr("Add it to the variables below."));
    }
    return parsed.map([this](const store::Server &address) {
        m_server.url = address.url;
        m_server.urlTemplate = address.urlTemplate;
        m_server.command = address.command;
    });
}

QWidget *ServerForm::buildAddress()
{
    auto *group = new SettingsGroup(Tr::tr("Server"));
    const Reader address = [this](const QString &typed) { return readAddress(typed); };
    QLineEdit *name = textField(m_server.name);
    name->setFont(ui::font(Font::Body));
    group->addRow(Tr::tr("Name"), Tr::tr("Also names it for mcpdesk-cli."), name);
    group->addRow(Tr::tr("Kind"), {}, m_kind);
    m_forUrl << group->addRow(Tr::tr("URL"), {},
                              checkedField(m_server.isStdio() ? QString() : m_server.address(),
                                           "https://example.com/mcp", address))
             << group->addRow(Tr::tr("Headers"), Tr::tr("For an API key or a fixed token."),
                              pairsField(m_server.headers,
                                         {Tr::tr("Header name"), Tr::tr("Header value"), Tr::tr("Add a header")}));
    m_forCommand << group->addRow(Tr::tr("Command"), Tr::tr("Quotes are respected. No shell runs it."),
                                  checkedField(joinWords(m_server.command), "npx -y my-server", address));
    group->addRow(Tr::tr("Caution"), Tr::tr("When a call asks first."),
                  enumChoice(m_server.caution, {Tr::tr("None: never"), Tr::tr("Normal: destructive or repeated writes"),
                                                Tr::tr("High: every write")}));
    return group;
}

QWidget *ServerForm::buildProgram()
{
    auto *group = new SettingsGroup(Tr::tr("Program"));
    group->addRow(Tr::tr("Environment"), Tr::tr("Beside PATH and other harmless variables."),
                  pairsField(m_server.environment,
                             {Tr::tr("Variable name"), Tr::tr("Variable value"), Tr::tr("Add a variable")}));
    group->addRow(Tr::tr("Your variables"), Tr::tr("They may hold secrets."),
                  switchField(m_server.inheritsEnvironment, Tr::tr("Give it all of them")));
    group->addRow(Tr::tr("Working folder"), {}, pathField(m_server.workingFolder, true));
    m_forCommand << group;
    return group;
}

QWidget *ServerForm::buildSignIn()
{
    store::OAuthSettings &oauth = m_server.oauth;
    auto *group = new SettingsGroup(Tr::tr("Sign-in"));
    group->addRow(Tr::tr("Method"), {},
                  enumChoice(oauth.flow, {Tr::tr("In the browser"), Tr::tr("With a code on another device"),
                                          Tr::tr("Client credentials")}));
    group->addRow(Tr::tr("Account"), Tr::tr("Tells two sign-ins to one URL apart."),
                  textField(m_server.account, Tr::tr("default")));
    group->addRow(Tr::tr("Scopes"), Tr::tr("Exactly these, separated by spaces."),
                  optionalField(oauth.scope, Tr::tr("Scopes as the server asks")));
    group->addRow(Tr::tr("Resource"), Tr::tr("What the token is asked for."),
                  optionalField(oauth.resource, Tr::tr("Resource as the server asks")));
    group->addRow(Tr::tr("Callback URL"), Tr::tr("Fixes the loopback port and path."),
                  urlField(oauth.callbackUrl, {"http"}, auth::defaultCallback().toString()));
    group->addRow(Tr::tr("Extra parameters"), Tr::tr("For the sign-in page; NAME= takes one out."),
                  parametersField(oauth.authorizationParameters));
    group->addRow(Tr::tr("Private addresses"), Tr::tr("Where a public server may send sign-in."),
                  switchField(oauth.allowPrivateAddresses, Tr::tr("Allow private addresses and plain http")));
    m_forUrl << group;
    return group;
}

QWidget *ServerForm::buildClient()
{
    store::OAuthSettings &oauth = m_server.oauth;
    auto *group = new SettingsGroup(Tr::tr("OAuth client"));
    group->addRow(Tr::tr("Client ID"), Tr::tr("Or the https URL of a metadata document."),
                  textField(oauth.clientId, Tr::tr("registers by itself")));
    group->addRow(Tr::tr("Metadata document"), Tr::tr("Host it at the URL given as client ID."), buildClientDocument());
    QLineEdit *secret = textField(oauth.clientSecret);
    secret->setEchoMode(QLineEdit::Password);
    group->addRow(Tr::tr("Client secret"), Tr::tr("Kept in the keychain."), secret);
    group->addRow(Tr::tr("Authentication"), Tr::tr("How the token endpoint gets the secret."),
                  enumChoice(oauth.clientAuth, {Tr::tr("Whatever works"), Tr::tr("Not at all (none)"),
                                                Tr::tr("In the body (client_secret_post)"),
                                                Tr::tr("In a header (client_secret_basic)")}));
    group->addRow(Tr::tr("Issuer"), Tr::tr("The only one that may see this client."), textField(oauth.clientIssuer));
    group->addRow(Tr::tr("Private key"), Tr::tr("A PEM file, for private_key_jwt."), pathField(oauth.privateKeyFile));
    group->addRow(Tr::tr("Key ID"), Tr::tr("The issuer's name for that key (kid)."), textField(oauth.keyId));
    group->addRow(Tr::tr("Assertion file"), Tr::tr("A JWT to exchange, with client credentials."),
                  pathField(oauth.assertionFile));
    group->addRow(Tr::tr("Identity provider"), Tr::tr("Its token endpoint, for enterprise sign-in."),
                  urlField(oauth.identityEndpoint, {"https", "http"}, "https://idp.example.com/token"));
    group->addRow(Tr::tr("Client ID at the provider"), {}, textField(oauth.identityClientId));
    m_forUrl << group;
    return group;
}

QWidget *ServerForm::buildClientDocument()
{
    const auto save = [this] {
        const Result<json::Value> document =
            read().and_then([](const store::Server &server) { return auth::clientMetadataDocument(server.oauth); });
        if (document)
            saveFile(this, "client.json", [document] { return json::print(*document, json::Layout::Indented) + '\n'; });
        else if (Shell *shell = Shell::around(this))
            shell->toast(document.error().toString());
    };
    return widgetOf(row({onClick(secondaryButton(Tr::tr("Save the document…"), "download"), this, save), Stretch{}}));
}

QWidget *ServerForm::buildNetwork()
{
    net::Route &route = m_server.route;
    auto *group = new SettingsGroup(Tr::tr("Network"));
    QComboBox *proxy = enumChoice(route.proxy, {Tr::tr("The system's"), Tr::tr("None"), Tr::tr("This one")});
    group->addRow(Tr::tr("Proxy"), {}, proxy);
    QLineEdit *proxyUrl = urlField(route.proxyUrl, {"http", "socks5"}, "http://proxy.example.com:3128");
    if (!route.proxyUrl.password().isEmpty())
        proxyUrl->setEchoMode(QLineEdit::Password);
    QWidget *proxyRow =
        group->addRow(Tr::tr("Proxy URL"), Tr::tr("A password in it is kept in the keychain."), proxyUrl);
    const auto showProxy = [proxyRow, &route] { proxyRow->setVisible(route.proxy == net::Route::Proxy::Custom); };
    connect(proxy, &QComboBox::currentIndexChanged, this, showProxy);
    showProxy();
    group->addRow(Tr::tr("Certificate authority"), Tr::tr("A PEM file, trusted beside the system's."),
                  pathField(route.caFile));
    group->addRow(Tr::tr("Client certificate"), {}, pathField(route.clientCertificateFile));
    group->addRow(Tr::tr("Client key"), {}, pathField(route.clientKeyFile));
    m_forUrl << group;
    return group;
}

QWidget *ServerForm::buildProtocol()
{
    auto *group = new SettingsGroup(Tr::tr("Protocol"));
    auto *version = new QComboBox;
    version->addItem(Tr::tr("Detect"));
    QStringList versions = mcp::knownVersions();
    if (!m_server.protocolVersion.isEmpty() && !versions.contains(m_server.protocolVersion))
        versions.append(m_server.protocolVersion);
    version->addItems(versions);
    version->setCurrentIndex(static_cast<int>(versions.indexOf(m_server.protocolVersion)) + 1);
    connect(version, &QComboBox::currentIndexChanged, this,
            [this, versions](int index) { m_server.protocolVersion = versions.value(index - 1); });
    group->addRow(Tr::tr("Version"), {}, version);
    m_forUrl << group->addRow(Tr::tr("Transport"), {},
                              enumChoice(m_server.transport, {Tr::tr("Detect"), "Streamable HTTP", "HTTP+SSE"}));

    group->addRow(Tr::tr("Time-out"), Tr::tr("Seconds for each request; 0 waits for ever."),
                  secondsField(m_server.timeout, QString::number(mcp::defaultTimeout.count())));
    group->addRow(Tr::tr("Time limit"), Tr::tr("Seconds in all, despite progress; 0 is none."),
                  secondsField(m_server.timeLimit, {}));
    group->addRow(Tr::tr("Roots"), Tr::tr("Folders to name; quote those with spaces."),
                  checkedField(joinWords(m_server.roots), {}, [this](const QString &typed) {
                      return splitWords(typed).map([this](const QStringList &roots) { m_server.roots = roots; });
                  }));
    return group;
}

QLineEdit *ServerForm::checkedField(const QString &text, const QString &placeholder, Reader reader)
{
    QLineEdit *field = dataField(text, placeholder);
    m_fields.append({field, std::move(reader)});
    return field;
}

QLineEdit *ServerForm::textField(QString &value, const QString &placeholder)
{
    return checkedField(value, placeholder, [&value](const QString &typed) {
        value = typed;
        return Result<>();
    });
}

QLineEdit *ServerForm::urlField(QUrl &value, const QStringList &schemes, const QString &placeholder)
{
    return checkedField(value.toString(QUrl::FullyEncoded), placeholder,
                        [&value, schemes, placeholder](const QString &typed) -> Result<> {
                            const QUrl url(typed.trimmed(), QUrl::StrictMode);
                            if (!typed.trimmed().isEmpty() &&
                                (!url.isValid() || url.host().isEmpty() || !schemes.contains(url.scheme())))
                                return wrongSetting(Tr::tr("This needs a URL such as %1.").arg(placeholder));
                            value = url;
                            return {};
                        });
}

QWidget *ServerForm::pathField(QString &value, bool folder)
{
    QLineEdit *path = textField(value);
    const auto browse = [path, folder] {
        auto *dialog = new QFileDialog(path);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFile);
        connect(dialog, &QFileDialog::fileSelected, path, &QLineEdit::setText);
        dialog->open();
    };
    return withCompanion(path, onClick(iconButton("folder", Tr::tr("Browse")), this, browse));
}

QWidget *ServerForm::optionalField(std::optional<QString> &value, const QString &switchName)
{
    auto *follows = named(new QCheckBox(Tr::tr("As the server asks")), switchName);
    QLineEdit *text = checkedField(value.value_or(QString()), {}, [&value, follows](const QString &typed) {
        value = follows->isChecked() ? std::nullopt : std::optional(typed.trimmed());
        return Result<>();
    });
    const auto follow = [text](bool following) {
        text->setDisabled(following);
        text->setPlaceholderText(following ? QString() : Tr::tr("none is sent"));
    };
    connect(follows, &QCheckBox::toggled, this, follow);
    follows->setChecked(!value);
    follow(!value);
    return withCompanion(text, follows);
}

QWidget *ServerForm::secondsField(std::optional<std::chrono::milliseconds> &value, const QString &placeholder)
{
    const QString seconds = value ? QString::number(std::chrono::duration<double>(*value).count(), 'g', 12) : QString();
    return checkedField(seconds, placeholder,
                        [&value](const QString &typed) { return readSeconds(typed.trimmed(), value); });
}

QWidget *ServerForm::parametersField(QList<store::Setting> &value)
{
    QStringList words;
    for (const store::Setting &parameter : std::as_const(value))
        words += parameter.name + u'=' + parameter.value;
    return checkedField(
        joinWords(words), Tr::tr("such as %1").arg("audience=my-api prompt="), [&value](const QString &typed) {
            return splitWords(typed).and_then(auth::readParameters).map([&value](const QList<store::Setting> &read) {
                value = read;
            });
        });
}

QWidget *ServerForm::pairsField(QList<store::Setting> &value, const PairsEditor::Wording &wording)
{
    auto *editor = new PairsEditor(wording, value);
    m_collectors.append([&value, editor] { value = editor->settings(); });
    return editor;
}

} // namespace mcpdesk::ui
