#include "app/sandbox/Run.h"

#include "app/sandbox/deputise/Deputise.h"
#include "app/sandbox/paperclip/Paperclip.h"
#include "app/sandbox/web/Wire.h"

#include <QTextStream>

namespace mcpdesk::sandbox {
namespace {

std::unique_ptr<Service> createService(Site &site)
{
    if (site.options.service == "deputise")
        return std::make_unique<deputise::Deputise>(site);
    return std::make_unique<paperclip::Paperclip>(site);
}

Result<> switchOn(Faults &faults, const QStringList &flags)
{
    for (const QString &flag : flags) {
        const Value seconds = flag.contains('=') ? Value(flag.section('=', 1).toInt()) : Value();
        if (Result<> set = faults.set(flag.section('=', 0, 0), true, seconds); !set)
            return set;
    }
    return {};
}

Error unknownAccount(const Site &site)
{
    QStringList emails;
    for (const Value &account : site.about["accounts"].items())
        emails.append(account["email"].toString());
    return {.cause = Tr::tr("There is no practice account \"%1\".").arg(site.options.account),
            .advice = Tr::tr("Choose from: %1.").arg(emails.join(", "))};
}

} // namespace

Result<> run(const Options &options, int port, const QStringList &faults)
{
    Listener listener;
    const Result<QString> origin = listener.bind(port);
    if (!origin)
        return fail(origin.error());
    Site site(options, *origin);
    if (Result<> set = switchOn(site.faults, faults); !set)
        return set;
    const std::unique_ptr<Service> service = createService(site);
    if (!service->accounts().preferred())
        return fail(unknownAccount(site));

    QTextStream(stdout) << site.mcpUrl() << Qt::endl;
    QTextStream(stderr) << Tr::tr("This is a practice server, not affiliated with %1. Accounts and fault switches: %2/")
                               .arg(site.about["service"].toString(), site.origin)
                        << Qt::endl;
    listener.serve(handledBy(&site, &Site::answer));
    return fail(Error::Kind::Transport, Step::Launch, Tr::tr("The practice server can accept no more connections."),
                Tr::tr("Start it again."));
}

} // namespace mcpdesk::sandbox
