#include "app/cli/Commands.h"
#include "app/cli/Content.h"

namespace mcpdesk::cli {
namespace {

QString callIdHelp()
{
    return Tr::tr("A call's id in the history");
}

Text outcomeText(store::Outcome outcome)
{
    using store::Outcome;
    const bool bad = outcome == Outcome::ToolError || outcome == Outcome::Rejected || outcome == Outcome::Failed;
    const Style rest = outcome == Outcome::Ok ? Style::Good : outcome == Outcome::Unknown ? Style::Warning : Style::Dim;
    return {store::keyword(outcome), bad ? Style::Bad : rest};
}

QString pathsText(const QList<json::Path> &paths)
{
    QStringList texts;
    for (const json::Path &path : paths)
        texts.append(json::toString(path));
    return texts.join(", ");
}

class ListHistoryCommand : public Command {
protected:
    void declare(Options &options) override
    {
        options.option("--server", "SERVER", m_query.server, Tr::tr("Only calls to this name or address"));
        options.option("--tool", "TOOL", m_query.tool, Tr::tr("Only calls of this tool"));
        options.flag("--unsettled", m_query.unsettledOnly, Tr::tr("Only writes whose outcome is unknown"));
        options.option("-n,--limit", "COUNT", m_query.limit, Tr::tr("At most this many; 50 unless given"));
    }

    store::HistoryQuery m_query{.limit = 50};

private:
    void run() override
    {
        m_query.withResults = wantsJson();
        if (const auto target = targetNamed(desk(), m_query.server); target && !target->id.isEmpty())
            m_query.serverId = target->id;
        desk().history().search(m_query, this, then<Entries>([this](const Entries &entries) {
                                    if (wantsJson())
                                        printAsJson(entries);
                                    else
                                        printAsTable(entries);
                                    if (wantsJson() || m_query.unsettledOnly)
                                        finish();
                                    else
                                        remind();
                                }));
    }

    using Entries = QList<store::HistoryEntry>;

    static void printAsJson(const Entries &entries)
    {
        json::Value list = json::Value::array();
        for (const store::HistoryEntry &entry : entries)
            list.append(store::toJson(entry));
        printJson(list);
    }

    static void printAsTable(const Entries &entries)
    {
        if (entries.isEmpty())
            return printNote(Tr::tr("There are no such calls."));
        QList<Texts> rows;
        for (const store::HistoryEntry &entry : entries) {
            rows.append({QString::number(entry.id),
                         {shownTime(entry.started), Style::Dim},
                         entry.call.server,
                         {entry.call.tool, Style::Bold},
                         outcomeText(entry.outcome),
                         shownArguments(entry.call.arguments)});
        }
        printTable(
            {Tr::tr("Id"), Tr::tr("When"), Tr::tr("Server"), Tr::tr("Tool"), Tr::tr("Outcome"), Tr::tr("Arguments")},
            rows);
    }

    /// An unknown write stays in sight, however far down the list it is.
    void remind()
    {
        desk().history().search({.unsettledOnly = true}, this, then<Entries>([this](const Entries &entries) {
                                    QStringList ids;
                                    for (const store::HistoryEntry &entry : entries) {
                                        if (entry.outcome == store::Outcome::Unknown)
                                            ids.append(QString::number(entry.id));
                                    }
                                    if (!ids.isEmpty()) {
                                        printWarning(
                                            Tr::tr("Writes to check, then \"history settle\" or \"history retry\": %1")
                                                .arg(ids.join(", ")));
                                    }
                                    finish();
                                }));
    }
};

class SearchHistoryCommand : public ListHistoryCommand {
    void declare(Options &options) override
    {
        options.argument("TEXT", m_query.text, Tr::tr("Part of a server, tool, argument, result or error"));
        ListHistoryCommand::declare(options);
    }
};

class ShowCallCommand : public Command {
    void declare(Options &options) override { options.argument("ID", m_id, callIdHelp()); }

    void run() override
    {
        desk().history().get(m_id, this, then<store::HistoryEntry>([this](const store::HistoryEntry &entry) {
                                 if (wantsJson())
                                     printJson(store::toJson(entry));
                                 else
                                     show(entry);
                                 finish();
                             }));
    }

    static void show(const store::HistoryEntry &entry)
    {
        const store::Call &call = entry.call;
        const auto ifAny = [](qint64 id) { return id ? QString::number(id) : QString(); };
        printDetails({{Tr::tr("Tool"), {QString("%1 (%2)").arg(call.tool, store::keyword(entry.effect)), Style::Bold}},
                      {Tr::tr("Server"), call.server},
                      {Tr::tr("Account"), call.account},
                      {Tr::tr("Caller"), store::keyword(entry.caller)},
                      {Tr::tr("When"), shownTime(entry.started)},
                      {Tr::tr("Took"), shownDuration(entry.durationMs)},
                      {Tr::tr("Outcome"), outcomeText(entry.outcome)},
                      {Tr::tr("Error"), entry.error},
                      {Tr::tr("Retry of"), ifAny(entry.retryOf)},
                      {Tr::tr("Exchange"), ifAny(entry.exchange)},
                      {Tr::tr("Generated"), pathsText(call.generatedPaths)},
                      {Tr::tr("Not kept"), pathsText(call.secretPaths)}});
        printHeading(Tr::tr("Arguments"));
        printIndentedJson(call.arguments);
        if (entry.resultTooLarge()) {
            printHeading(Tr::tr("Result"));
            printLine(Tr::tr("Not kept whole: it had %1, and the history keeps up to %2.")
                          .arg(shownSize(entry.resultBytes), shownSize(store::maxKeptResultBytes)));
            printLine(entry.resultStart);
        } else if (entry.result.exists()) {
            printHeading(Tr::tr("Result"));
            printToolResult(entry.result);
        }
    }

    qint64 m_id = 0;
};

class SettleCommand : public Command {
    void declare(Options &options) override { options.argument("ID", m_id, callIdHelp()); }

    void run() override
    {
        desk().history().settle(m_id, this, then([this] {
                                    finishWith(Tr::tr("Call %1 is settled.").arg(m_id),
                                               json::Value::object({{"settled", m_id}}));
                                }));
    }

    qint64 m_id = 0;
};

class ClearHistoryCommand : public Command {
    void run() override
    {
        desk().history().clear(
            this, then<qint64>([this](qint64 kept) {
                finishWith(kept == 0 ? Tr::tr("The history is empty.")
                                     : Tr::tr("The history is cleared. Unsettled writes that stay: %1.").arg(kept),
                           json::Value::object({{"kept", kept}}));
            }));
    }
};

class LimitHistoryCommand : public Command {
    void declare(Options &options) override
    {
        options.option("--keep", "COUNT", m_count, Tr::tr("From now on, keep this many calls"));
    }

    void run() override
    {
        if (m_count < 0)
            show();
        else
            desk().history().setLimit(m_count, this, then([this] { show(); }));
    }

    void show()
    {
        desk().history().limit(
            this, then<qint64>([this](qint64 limit) {
                finishWith(Tr::tr("The history keeps the last %1 calls, and every unsettled write.").arg(limit),
                           json::Value::object({{"limit", limit}}));
            }));
    }

    int m_count = -1;
};

class SaveCallCommand : public Command {
    void declare(Options &options) override
    {
        options.argument("ID", m_id, callIdHelp());
        options.argument("NAME", m_name, Tr::tr("What to call it"));
    }

    void run() override
    {
        desk().history().get(m_id, this, then<store::HistoryEntry>([this](const store::HistoryEntry &entry) {
                                 const store::SavedCall saved{m_name, entry.call};
                                 desk().savedCalls().save(saved, this, then([this, saved] {
                                                              finishWith(Tr::tr("Saved %1.").arg(m_name),
                                                                         store::toJson(saved));
                                                          }));
                             }));
    }

    qint64 m_id = 0;
    QString m_name;
};

} // namespace

QList<CommandInfo> historyCommands()
{
    return {
        {"history list", Tr::tr("List past calls, newest first"), "history\nhistory --unsettled",
         makeCommand<ListHistoryCommand>},
        {"history search", Tr::tr("Find past calls by their text"), "history search lidar --server tasks",
         makeCommand<SearchHistoryCommand>},
        {"history show", Tr::tr("Show one call with its arguments and result"), "history show 1",
         makeCommand<ShowCallCommand>},
        {"history settle", Tr::tr("Mark an unknown write as dealt with"), "history settle 2",
         makeCommand<SettleCommand>},
        {"history save", Tr::tr("Keep a past call under a name"), "history save 1 lidar", makeCommand<SaveCallCommand>},
        {"history clear", Tr::tr("Erase past calls, drafts and traffic, but no unsettled write"), "history clear",
         makeCommand<ClearHistoryCommand>},
        {"history limit", Tr::tr("Show or set how many calls are kept"), "history limit --keep 1000",
         makeCommand<LimitHistoryCommand>}};
}

} // namespace mcpdesk::cli
