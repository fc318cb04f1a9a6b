#include "app/desk/Desk.h"
#include "app/diagnose/bundle/Mock.h"
#include "ui/pages/Shell.h"
#include "ui/pages/diagnose/DiagnosisView.h"
#include "ui/pages/diagnose/ServingCard.h"
#include "ui/pages/diagnose/SuiteView.h"
#include "ui/pages/diagnose/SupportPages.h"
#include "ui/pages/diagnose/SupportParts.h"
#include "ui/pages/docks/traffic/TrafficView.h"
#include "ui/viewers/JsonView.h"
#include "ui/viewers/Release.h"
#include "ui/viewers/SaveFile.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/MarkdownView.h"
#include "ui/widgets/StateView.h"

#include <QComboBox>
#include <QFileInfo>
#include <QStackedLayout>

namespace mcpdesk::ui {
namespace {

QWidget *absentPart(const QString &title, const QString &text = {})
{
    auto *state = new StateView(new QWidget);
    state->showEmpty("inbox", title, text);
    return state;
}

QString mockExplanation(const diagnose::Bundle &bundle)
{
    if (bundle.contents == diagnose::Bundle::Contents::Results)
        return Tr::tr("A client gets the recorded catalog, and the recorded answer to each recorded call. The real "
                      "server is never contacted.");
    return Tr::tr("A client gets the recorded catalog, and an error for each call. This bundle holds no "
                  "successful results; for those, ask for one with whole results. The real server is never contacted.");
}

/// An opened bundle, one server at a time. Nothing is run or contacted until a button says so.
class BundleView : public QWidget {
public:
    BundleView(Shell &shell, QString path, diagnose::Bundle bundle);
    ~BundleView() override { releaseInBackground(m_bundle); }

private:
    void showServer(const QString &label);
    QWidget *doctorPane(const diagnose::Bundle &part, TrafficView *traffic);
    QWidget *callsPane(const diagnose::Bundle &part);

    Shell &m_shell;
    QString m_path;
    diagnose::Bundle m_bundle;
    SegmentedTabs *m_tabs = new SegmentedTabs(Tr::tr("Bundle"), {Tr::tr("Summary"), Tr::tr("Doctor"), Tr::tr("Calls"),
                                                                 Tr::tr("Traffic"), Tr::tr("Catalog"), Tr::tr("Mock")});
    QStackedLayout *m_panes = new QStackedLayout;
};

BundleView::BundleView(Shell &shell, QString path, diagnose::Bundle bundle)
    : m_shell(shell), m_path(std::move(path)), m_bundle(std::move(bundle))
{
    auto *servers = named(new QComboBox, Tr::tr("Server in the bundle"));
    servers->addItems(m_bundle.servers());
    servers->setMaximumWidth(320);
    setLayout(
        underControls(row({m_tabs, servers, Stretch{},
                           copyButton(Tr::tr("Copy the summary as Markdown"), [this] { return summaryOf(m_bundle); })}),
                      widgetOf(m_panes)));
    servers->setVisible(servers->count() > 1);
    connect(m_tabs, &QTabBar::currentChanged, m_panes, &QStackedLayout::setCurrentIndex);
    connect(servers, &QComboBox::currentTextChanged, this, &BundleView::showServer);
    showServer(servers->currentText());
}

void BundleView::showServer(const QString &label)
{
    const diagnose::Bundle part = m_bundle.about(label).value_or(m_bundle);
    while (m_panes->count() > 0)
        delete m_panes->widget(0);
    auto *summary = new MarkdownView(Tr::tr("Summary"));
    summary->showMarkdown(summaryOf(part));
    auto *traffic = new TrafficView;
    traffic->setExchanges(part.traffic);
    auto *catalog = new JsonView;
    catalog->setValue(part.catalogs.isEmpty() ? json::Value::object() : toJson(part.catalogs.first()));
    const Serving mock{
        .title = Tr::tr("Serve it as a mock"),
        .explanation = mockExplanation(part),
        .command = {QCoreApplication::applicationDirPath() + "/mcpdesk-cli", "mock", m_path, "--from", label},
        .makeResponder = [part] { return std::make_unique<diagnose::Mock>(part); }};
    for (QWidget *pane : std::initializer_list<QWidget *>{
             widgetOf(padded(column({summary}), space::m, space::s)), doctorPane(part, traffic), callsPane(part),
             traffic, widgetOf(padded(column({catalog}))), makeServingCard(m_shell.desk().redactor(), mock)})
        m_panes->addWidget(pane);
    m_panes->setCurrentIndex(m_tabs->currentIndex());
}

QWidget *BundleView::doctorPane(const diagnose::Bundle &part, TrafficView *traffic)
{
    if (part.diagnoses.isEmpty())
        return absentPart(Tr::tr("No doctor's report"), Tr::tr("The sender did not run the doctor on this server."));
    auto *view = new DiagnosisView;
    view->setDiagnosis(part.diagnoses.first());
    connect(view, &DiagnosisView::exchangeRequested, traffic, [this, traffic](ExchangeId id) {
        if (!traffic->contains(id))
            return m_shell.toast(Tr::tr("That exchange is not in the bundle."));
        m_tabs->setCurrentIndex(m_panes->indexOf(traffic));
        traffic->reveal(id);
    });
    return view;
}

QWidget *BundleView::callsPane(const diagnose::Bundle &part)
{
    const Result<checks::Suite> suite = diagnose::suiteFromBundle(part, QFileInfo(m_path).completeBaseName());
    if (!suite || part.calls.isEmpty())
        return absentPart(Tr::tr("No calls to replay"), suite ? QString() : suite.error().cause);
    auto *view = new SuiteView(m_shell, nullptr);
    view->setSuite(*suite, part);
    return view;
}

} // namespace

void chooseBundle(Shell &shell)
{
    chooseFile(&shell, Tr::tr("Support bundles (*.json)"), [&shell](const QString &path) {
        QBoxLayout *holder = column({});
        auto *state = new StateView(widgetOf(holder));
        state->showLoading(Tr::tr("Reading the bundle…"), [state] { state->deleteLater(); });
        shell.showSheet(QFileInfo(path).fileName(), state);
        inBackground(
            state, [path] { return diagnose::readBundleFile(path); },
            [=, &shell](const Result<diagnose::Bundle> &bundle) {
                if (!bundle)
                    return state->showError(bundle.error());
                holder->addWidget(new BundleView(shell, path, *bundle));
                state->showContent();
            });
    });
}

} // namespace mcpdesk::ui
