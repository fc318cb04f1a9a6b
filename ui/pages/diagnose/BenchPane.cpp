#include "app/desk/Session.h"
#include "ui/forms/Form.h"
#include "ui/pages/diagnose/LatencyPlot.h"
#include "ui/pages/diagnose/SupportPages.h"
#include "ui/pages/diagnose/SupportParts.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QComboBox>
#include <QTimer>

namespace mcpdesk::ui {
namespace {

QLineEdit *smallNumberField(const QString &name, int value)
{
    QLineEdit *field = named(dataField(QString::number(value)), name);
    field->setFixedWidth(72);
    return field;
}

class BenchPane : public QWidget {
public:
    explicit BenchPane(desk::Session &session);

private:
    void listTools();
    void showTools(const mcp::Listing &listing);
    void start()
    {
        m_form->ifValid([this] { run(); });
    }
    void run();
    void showFigures();
    void showEnd(const std::optional<Error> &failure);
    void setRunning(bool running);

    desk::Session &m_session;
    QList<mcp::Tool> m_tools;
    QComboBox *m_tool = named(new QComboBox, Tr::tr("Tool to time"));
    QLineEdit *m_count = smallNumberField(Tr::tr("Calls"), checks::BenchPlan().count);
    QLineEdit *m_concurrency = smallNumberField(Tr::tr("At a time"), checks::BenchPlan().concurrency);
    QPushButton *m_run = onClick(primaryButton(Tr::tr("Start"), "play"), this, [this] { start(); });
    QPushButton *m_stop = onClick(secondaryButton(Tr::tr("Stop"), "stop"), this, [this] { m_bench->stop(); });
    Label *m_progress = new Label({}, Font::Body, Color::Muted);
    Form *m_form = new Form;
    Banner *m_banner = new Banner;
    QBoxLayout *m_figures = row({}, space::l);
    LatencyPlot *m_plot = new LatencyPlot;
    StateView *m_results = new StateView(widgetOf(padded(column({m_figures, {m_plot, 1}, m_banner}, space::m))));
    StateView *m_state = new StateView(splitter("bench", Qt::Horizontal, {m_form, m_results}, {360, 680}));
    QTimer m_redraw;
    checks::Bench *m_bench = nullptr;
    int m_planned = 0;
};

BenchPane::BenchPane(desk::Session &session) : m_session(session)
{
    const auto muted = [](const QString &text) { return new Label(text, Font::Body, Color::Muted); };
    m_tool->setFixedWidth(240);
    m_form->setContentsMargins(space::m, space::s, space::s, 0);
    setLayout(underControls(row({m_run, m_stop, m_tool, Gap{space::s}, muted(Tr::tr("Calls")), m_count, Gap{space::s},
                                 muted(Tr::tr("At a time")), m_concurrency, Stretch{}, m_progress}),
                            m_state));
    m_results->showEmpty("clock", Tr::tr("Time a read-only tool"),
                         Tr::tr("Fill in its arguments and start. Mind the server's rate limits."));
    m_redraw.setInterval(std::chrono::milliseconds(150));
    m_redraw.callOnTimeout(this, [this] { showFigures(); });
    connect(m_tool, &QComboBox::currentIndexChanged, this,
            [this](int index) { m_form->setSchema(m_tools.value(index).inputSchema()); });
    setRunning(false);
    listTools();
}

void BenchPane::listTools()
{
    QObject *work = m_state->startWork(Tr::tr("Listing the tools…"), [this] { listTools(); });
    m_session.list(mcp::ListKind::Tools, work, [this](const Result<mcp::Listing> &listing) {
        if (listing)
            showTools(*listing);
        else
            m_state->showError(listing.error(), [this] { listTools(); });
    });
}

void BenchPane::showTools(const mcp::Listing &listing)
{
    QStringList names;
    for (const json::Value &definition : listing.entries.items()) {
        if (const mcp::Tool tool{definition}; !tool.isWrite()) {
            m_tools += tool;
            names += tool.name();
        }
    }
    m_tool->addItems(names);
    setRunning(false);
    if (names.isEmpty())
        m_state->showEmpty("clock", Tr::tr("No tool is marked read-only"), Tr::tr("Only those are run in bulk."));
    else
        m_state->showContent();
}

void BenchPane::run()
{
    m_planned = m_count->text().toInt();
    delete m_bench;
    m_bench = new checks::Bench(
        m_session, {m_tools.at(m_tool->currentIndex()), m_form->value(), m_planned, m_concurrency->text().toInt()},
        this);
    connect(m_bench, &checks::Bench::finished, this, &BenchPane::showEnd);
    m_banner->hide();
    m_results->showLoading(Tr::tr("Making a first call…"));
    setRunning(true);
}

void BenchPane::showFigures()
{
    const checks::BenchReport &report = m_bench->report();
    if (report.samples.isEmpty())
        return;
    clearLayout(m_figures);
    const auto add = [this](const QString &name, const QString &figure, Color tint = Color::Text) {
        m_figures->addLayout(column({caption(name), new Label(figure, Font::Strong, tint)}, 0));
    };
    for (const auto &[name, milliseconds] : report.percentiles())
        add(name, Tr::tr("%1 ms").arg(milliseconds, 0, 'f', milliseconds < 100 ? 1 : 0));
    add(Tr::tr("per second"), QString::number(report.callsPerSecond(), 'f', 1));
    add(Tr::tr("failed"), QString::number(report.failures()), report.failures() > 0 ? Color::Danger : Color::Text);
    m_figures->addStretch(1);
    m_progress->setText(m_planned == 1 ? Tr::tr("1 call")
                                       : Tr::tr("%1 of %n calls", nullptr, m_planned).arg(report.samples.size()));
    m_plot->setReport(report, m_planned);
    m_results->showContent();
}

void BenchPane::showEnd(const std::optional<Error> &failure)
{
    constexpr qsizetype mostShownErrors = 3;
    setRunning(false);
    showFigures();
    QStringList errors;
    for (const auto &[message, count] : m_bench->report().errors.asKeyValueRange())
        errors += QString::number(count) + " × " + message;
    if (m_bench->report().samples.isEmpty())
        failure ? m_results->showError(*failure, [this] { start(); })
                : m_results->showEmpty("clock", Tr::tr("Stopped"));
    else if (failure)
        m_banner->showError(*failure);
    else if (!errors.isEmpty())
        m_banner->showNotice(Tone::Danger, Tr::tr("Some calls failed"), errors.mid(0, mostShownErrors).join('\n'));
}

void BenchPane::setRunning(bool running)
{
    m_run->setEnabled(!running && !m_tools.isEmpty());
    m_stop->setVisible(running);
    if (running)
        m_redraw.start();
    else
        m_redraw.stop();
}

} // namespace

QWidget *makeBenchPane(Shell & /*shell*/, desk::Session &session)
{
    return new BenchPane(session);
}

} // namespace mcpdesk::ui
