#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/diagnose/bundle/Gather.h"
#include "app/diagnose/doctor/Doctor.h"
#include "ui/pages/Shell.h"
#include "ui/pages/diagnose/SupportPages.h"
#include "ui/pages/diagnose/SupportParts.h"
#include "ui/viewers/Release.h"
#include "ui/viewers/TextView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/MarkdownView.h"
#include "ui/widgets/StateView.h"

#include <QComboBox>

namespace mcpdesk::ui {
namespace {

/// Shows all that a bundle will hold, before it is saved.
class NewBundle : public QWidget {
public:
    explicit NewBundle(Shell &shell);
    ~NewBundle() override { releaseInBackground(m_bundle, m_document, m_file->bytes()); }

private:
    void gather();
    void preview();

    desk::Desk &m_desk;
    std::optional<store::Server> m_server;
    std::optional<diagnose::Bundle> m_bundle;
    json::Value m_document;
    QString m_markdown;
    QObject *m_work = nullptr;
    QTimer m_typing;
    QPushButton *m_save = onClick(primaryButton(Tr::tr("Save the bundle…"), "download"), this,
                                  [this] { saveAsJson(this, "support-bundle.json", m_document); });
    QLineEdit *m_note = named(new QLineEdit, Tr::tr("What went wrong"));
    QComboBox *m_contents = named(new QComboBox, Tr::tr("What it holds"));
    MarkdownView *m_summary = new MarkdownView(Tr::tr("Summary"));
    TextView *m_file = new TextView;
    StateView *m_state;
};

NewBundle::NewBundle(Shell &shell) : m_desk(shell.desk())
{
    const auto half = [](const QString &title, QWidget *tool, QWidget *content) {
        return widgetOf(
            padded(column({row({caption(title), Stretch{}, tool}), {content, 1}}, space::xs), space::m, space::s));
    };
    m_state = new StateView(splitter(
        "new-bundle", Qt::Horizontal,
        {half(Tr::tr("Summary for the ticket"),
              copyButton(Tr::tr("Copy the summary as Markdown"), [this] { return m_markdown; }), m_summary),
         half(Tr::tr("The whole file (Ctrl+F searches it)"),
              copyButton(Tr::tr("Copy the file"), [this] { return QString::fromUtf8(m_file->bytes()); }), m_file)},
        {660, 380}));
    m_note->setPlaceholderText(Tr::tr("What went wrong, in your words"));
    using enum diagnose::Bundle::Contents;
    m_contents->addItem(Tr::tr("Arguments, errors and shapes of results"), int(Shapes));
    m_contents->addItem(Tr::tr("Arguments, errors and whole results"), int(Results));
    m_contents->addItem(Tr::tr("No arguments, results or bodies"), int(NoPayloads));
    setLayout(underControls(row({{m_note, 1}, m_contents, m_save}, space::m), m_state));
    setFocusProxy(m_note);
    m_summary->document()->setDocumentMargin(0);
    m_save->setEnabled(false);
    m_typing.setSingleShot(true);
    m_typing.setInterval(std::chrono::milliseconds(300));
    m_typing.callOnTimeout(this, [this] { preview(); });
    connect(m_note, &QLineEdit::textChanged, this, [this] {
        m_save->setEnabled(false);
        m_typing.start();
    });
    connect(m_contents, &QComboBox::currentIndexChanged, this, &NewBundle::preview);

    const desk::Session *session = shell.currentSession();
    if (!session) {
        gather();
        return;
    }
    m_server = session->server();
    auto *doctor = new diagnose::Doctor(m_desk, *m_server, {}, this, [this](const auto &) { gather(); });
    m_state->showLoading(Tr::tr("The doctor examines the server…"), [doctor] { doctor->cancel(); });
}

void NewBundle::gather()
{
    QObject *work = m_state->startWork(Tr::tr("Gathering calls and traffic…"), [this] { gather(); });
    diagnose::gatherBundle(m_desk, m_server, work, [this](const Result<diagnose::Bundle> &bundle) {
        if (!bundle)
            return m_state->showError(bundle.error(), [this] { gather(); });
        m_bundle = *bundle;
        preview();
    });
}

void NewBundle::preview()
{
    if (!m_bundle)
        return;
    m_bundle->note = m_note->text();
    // Until the preview is up to date, there is nothing that the user has seen to save.
    m_save->setEnabled(false);
    delete std::exchange(m_work, new QObject(this));
    const auto contents = static_cast<diagnose::Bundle::Contents>(m_contents->currentData().toInt());
    const auto work = [bundle = *m_bundle, contents, redactor = m_desk.sharedRedactor()] {
        const json::Value document = toJson(reducedTo(contents, bundle, *redactor), *redactor);
        return std::pair(document, summaryOf(diagnose::readBundle(document, {}).value_or(diagnose::Bundle())));
    };
    inBackground(m_work, work, [this](const std::pair<json::Value, QString> &made) {
        releaseInBackground(m_document, m_file->bytes());
        std::tie(m_document, m_markdown) = made;
        m_summary->showMarkdown(m_markdown);
        m_file->setJson(m_document);
        m_state->showContent();
        m_save->setEnabled(!m_typing.isActive());
    });
}

} // namespace

void showNewBundle(Shell &shell)
{
    shell.showSheet(Tr::tr("Support bundle"), new NewBundle(shell));
}

} // namespace mcpdesk::ui
