#include "ui/pages/docks/log/ServerLogPanel.h"

#include "app/desk/Session.h"
#include "ui/pages/Shell.h"
#include "ui/pages/docks/DockParts.h"
#include "ui/pages/docks/log/LogModel.h"
#include "ui/viewers/ItemViews.h"
#include "ui/viewers/SaveFile.h"
#include "ui/viewers/TextView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QTableView>

namespace mcpdesk::ui {
namespace {

/// The level picked for a session, kept on it while another server is on screen.
constexpr const char *pickedLevelProperty = "pickedLogLevel";

QString joinedLines(const QList<LogLine> &lines)
{
    QString text;
    for (const LogLine &line : lines)
        text += line.toString() + u'\n';
    return text;
}

} // namespace

ServerLogPanel::ServerLogPanel(Shell &shell)
    : m_shell(shell),
      m_model(new LogModel(this)),
      m_search(dockSearchBox(Tr::tr("Search the log"))),
      m_level(named(new QComboBox, Tr::tr("Log level"))),
      m_table(dockTable(Tr::tr("Log lines"), m_model, {104, 84, 0})),
      m_list(dockList(m_table)),
      m_whole(named(new TextView, Tr::tr("Selected line"))),
      m_batch(new Batcher(this, [this] {
          const bool wasEmpty = m_model->items().isEmpty();
          m_model->append(std::exchange(m_arrived, {}));
          if (wasEmpty || m_model->rowCount() > 0)
              showState();
      }))
{
    m_level->setPlaceholderText(Tr::tr("Log level"));
    m_level->setToolTip(Tr::tr("Asks the server to log this level and those above it"));
    m_level->addItems(mcp::logLevels());

    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    followNewest(m_table);
    QLayout *controls =
        row({m_search, m_level, onClick(iconButton("download", Tr::tr("Save the log")), this, [this] { save(); }),
             onClick(iconButton("trash", Tr::tr("Clear the view")), this, [this] { m_model->setItems({}); })},
            space::xs);
    setLayout(underTools(controls, splitter("log", Qt::Horizontal, {m_list, m_whole}, {650, 400})));

    connect(m_search, &QLineEdit::textChanged, this, &ServerLogPanel::applyFilter);
    connect(m_level, &QComboBox::activated, this, &ServerLogPanel::chooseLevel);
    connect(m_model, &QAbstractItemModel::modelReset, this, [this] {
        m_whole->hide();
        showState();
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ServerLogPanel::showWholeLine);
    connect(&shell, &Shell::currentSessionChanged, this, &ServerLogPanel::followSession);
    onKey(m_table, QKeySequence::Copy, [this] { copySelected(); });
    followSession();
}

void ServerLogPanel::followSession()
{
    if (m_session)
        m_session->disconnect(this);
    m_session = m_shell.currentSession();
    m_arrived.clear();
    m_model->setItems({});
    m_level->setCurrentIndex(m_session ? m_level->findText(m_session->property(pickedLevelProperty).toString()) : -1);
    if (m_session) {
        m_model->append(m_session->log());
        connect(m_session, &desk::Session::stateChanged, this, &ServerLogPanel::offerLevels);
        connect(m_session, &desk::Session::logged, this, [this](const mcp::LogEntry &entry) {
            if (m_arrived.size() == desk::maxLogEntries)
                m_arrived.removeFirst();
            m_arrived += entry;
            m_batch->poke();
        });
    }
    offerLevels();
    applyFilter();
}

void ServerLogPanel::offerLevels()
{
    m_level->setVisible(m_session && m_session->state() == desk::Session::State::Open &&
                        m_session->info().offers("logging"));
}

void ServerLogPanel::chooseLevel()
{
    applyFilter();
    if (!m_session)
        return;
    m_session->setProperty(pickedLevelProperty, m_level->currentText());
    m_session->setLogLevel(m_level->currentText(), this, [this](const Result<> &set) {
        if (!set)
            m_shell.toast(set.error().toString());
    });
}

void ServerLogPanel::applyFilter()
{
    m_model->narrow(m_search->text(), m_level->currentText());
}

void ServerLogPanel::showState()
{
    if (m_model->rowCount() > 0)
        m_list->showContent();
    else if (m_model->items().isEmpty())
        m_list->showEmpty("terminal", Tr::tr("Nothing logged yet"),
                          Tr::tr("A server's log messages appear here, and what a local one prints."));
    else
        m_list->showEmpty("search", Tr::tr("No line matches"));
}

void ServerLogPanel::showWholeLine(const QModelIndex &index)
{
    const QString text = index.isValid() ? m_model->at(index.row()).entry.text : QString();
    const int room = m_table->columnWidth(LogModel::TextColumn) / QFontMetrics(ui::font(Font::Mono)).averageCharWidth();
    m_whole->setBody(text.toUtf8());
    m_whole->setVisible(text.size() > room - 2 || text.contains(u'\n'));
}

void ServerLogPanel::copySelected()
{
    QList<LogLine> lines;
    for (const QItemSelectionRange &range : m_table->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            lines += m_model->at(row);
    }
    std::ranges::sort(lines, {}, &LogLine::id);
    QGuiApplication::clipboard()->setText(joinedLines(lines));
}

void ServerLogPanel::save()
{
    saveFile(this, "server.log", [lines = m_model->shownItems()] { return joinedLines(lines).toUtf8(); });
}

} // namespace mcpdesk::ui
