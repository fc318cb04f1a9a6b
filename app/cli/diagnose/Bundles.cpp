#include "app/cli/diagnose/SupportCommands.h"
#include "app/diagnose/bundle/Gather.h"
#include "app/reports/Files.h"

namespace mcpdesk::cli {
namespace {

class BundleCommand : public Command {
    void declare(Options &options) override
    {
        options.optionalArgument(
            "SERVER", m_server,
            Tr::tr("Only this server, which the doctor examines first; without it, nothing is contacted"));
        options.option("-o,--output", "FILE", m_output, Tr::tr("Where to write it"));
        options.flag("--preview", m_preview, Tr::tr("Write nothing; print its summary, or with --json all of it"));
        options.flag(
            "--with-results", m_withResults,
            Tr::tr("Include successful results; without it, only their shapes and the values that later calls used"));
        options.flag("--no-payloads", m_stripped, Tr::tr("Leave out all arguments, results and bodies"));
        options.option("--note", "TEXT", m_note, Tr::tr("What went wrong, in your words"));
        m_options.declare(options);
    }

    void run() override
    {
        if (m_output.isEmpty() && !m_preview)
            return failWith(wrongUsage(Tr::tr("Name the file with -o FILE, or look first with --preview.")));
        if (m_withResults && m_stripped)
            return failWith(wrongUsage(Tr::tr("Give --with-results or --no-payloads, but not both.")));
        if (m_server.isEmpty())
            return gather({});
        withSession(m_server, m_options, [this](desk::Session &session) {
            examine(*this, session, {.assistant = m_options.assistant()},
                    [this, server = session.server()](const diagnose::Checkup &) { gather(server); });
        });
    }

    diagnose::Bundle::Contents contents() const
    {
        using enum diagnose::Bundle::Contents;
        if (m_stripped)
            return NoPayloads;
        return m_withResults ? Results : Shapes;
    }

    void gather(const std::optional<store::Server> &server)
    {
        onInterrupt({});
        diagnose::gatherBundle(desk(), server, this, then<diagnose::Bundle>([this](diagnose::Bundle bundle) {
                                   bundle.note = m_note;
                                   write(toJson(reducedTo(contents(), bundle, desk().redactor()), desk().redactor()));
                               }));
    }

    void write(const json::Value &document)
    {
        // The summary is made from what the file holds, so that it shows no more and no less.
        const diagnose::Bundle bundle = diagnose::readBundle(document, m_output).value_or(diagnose::Bundle());
        if (m_preview)
            return finishWith(summaryOf(bundle), document);
        if (const Result<> saved = reports::saveJson(m_output, document); !saved)
            return failWith(saved.error());
        if (bundle.diagnoses.isEmpty())
            printNote(
                Tr::tr("It holds no doctor's report. For one, name the server: mcpdesk-cli bundle SERVER -o FILE"));
        printNote(describeContents(bundle) + ' ' + Tr::tr("Read it before you share it."));
        if (bundle.contents == diagnose::Bundle::Contents::Shapes)
            printNote(Tr::tr("--with-results includes whole results, and --no-payloads leaves out arguments too."));
        finishWith(Tr::tr("Wrote %1. Calls: %2. Exchanges: %3. Servers: %4.")
                       .arg(m_output, QString::number(bundle.calls.size()), QString::number(bundle.traffic.size()),
                            bundle.servers().join(", ")),
                   json::Value::object({{"file", m_output},
                                        {"servers", bundle.servers()},
                                        {"calls", bundle.calls.size()},
                                        {"exchanges", bundle.traffic.size()}}));
    }

    QString m_server;
    QString m_output;
    QString m_note;
    bool m_preview = false;
    bool m_withResults = false;
    bool m_stripped = false;
    ServerOptions m_options;
};

class ShowBundleCommand : public Command {
    void declare(Options &options) override
    {
        options.argument("FILE", m_file, Tr::tr("A bundle; nothing is run or contacted"));
    }

    void run() override
    {
        then<diagnose::Bundle>([this](const diagnose::Bundle &bundle) {
            const QString summary = summaryOf(bundle);
            finishWith(summary, json::Value::object({{"servers", bundle.servers()}, {"summary", summary}}));
        })(diagnose::readBundleFile(m_file));
    }

    QString m_file;
};

} // namespace

QList<CommandInfo> bundleCommands()
{
    return {{"bundle", Tr::tr("Write calls and traffic to one file, with known and recognised secrets masked"),
             "bundle tasks --preview\nbundle tasks -o ticket.json", makeCommand<BundleCommand>},
            {"bundle show", Tr::tr("Print a bundle's summary as Markdown"), "bundle show ticket.json",
             makeCommand<ShowBundleCommand>}};
}

} // namespace mcpdesk::cli
