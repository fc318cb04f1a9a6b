#include "app/diagnose/Har.h"

#include "app/cli/diagnose/SupportCommands.h"

namespace mcpdesk::cli {
namespace {

class ExportHarCommand : public Command {
    void declare(Options &options) override
    {
        options.option("-o,--output", "FILE", m_output, Tr::tr("Write it there, and not to stdout"));
        options.option("--server", "SERVER", m_query.server, Tr::tr("Only exchanges with this server"));
        options.option("-n,--limit", "COUNT", m_query.limit, Tr::tr("At most this many; 500 unless given"));
    }

    void run() override
    {
        desk().storedTraffic().recent(m_query, this,
                                      then<store::TrafficPage>([this](const auto &page) { write(page.exchanges); }));
    }

    void write(const QList<net::Exchange> &exchanges)
    {
        if (m_output.isEmpty()) {
            printJson(diagnose::toHar(exchanges, desk().redactor()));
            return finish();
        }
        then([&] {
            finishWith(Tr::tr("Exchanges written to %1: %2.").arg(m_output, QString::number(exchanges.size())),
                       json::Value::object({{"file", m_output}, {"exchanges", exchanges.size()}}));
        })(diagnose::writeHar(m_output, exchanges, desk().redactor()));
    }

    QString m_output;
    store::TrafficQuery m_query;
};

class ImportHarCommand : public Command {
    void declare(Options &options) override
    {
        options.argument("FILE", m_file, Tr::tr("A HAR file, from a browser or MCP Desk"));
    }

    void run() override
    {
        const Result<QList<net::Exchange>> exchanges = diagnose::readHar(m_file, desk().redactor());
        if (!exchanges)
            return failWith(exchanges.error());
        if (exchanges->size() > store::maxStoredExchanges)
            printWarning(
                Tr::tr("Only the last %1 are kept. The window shows a whole file.").arg(store::maxStoredExchanges));
        desk().storedTraffic().add(*exchanges);
        finishWith(Tr::tr("Exchanges read: %1. See them with: mcpdesk-cli traffic list").arg(exchanges->size()),
                   json::Value::object({{"exchanges", exchanges->size()}}));
    }

    QString m_file;
};

} // namespace

QList<CommandInfo> harCommands()
{
    return {{"traffic export", Tr::tr("Write recent exchanges as HAR, with secrets masked"),
             "traffic export -o traffic.har", makeCommand<ExportHarCommand>},
            {"traffic import", Tr::tr("Add a HAR file's exchanges to the recent ones"), "traffic import traffic.har",
             makeCommand<ImportHarCommand>}};
}

} // namespace mcpdesk::cli
