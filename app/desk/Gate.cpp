#include "app/desk/Gate.h"

namespace mcpdesk::desk {
namespace {

using Caution = store::Server::Caution;

/// Empty where the call goes out as the stored one did.
QString differenceFromOrigin(const CallRequest &request, const store::Target &target)
{
    const store::Target &origin = *request.origin;
    if (origin.address != target.address)
        return Tr::tr("This call was made for %1, and would now go to %2.").arg(origin.address, target.address);
    QStringList names = store::differingSettings(origin, target);
    names.removeIf([&request](const QString &name) { return request.chosenSettings.contains(name); });
    if (!names.isEmpty())
        return Tr::tr("This call was made with other settings. Added, changed or gone since: %1.")
            .arg(names.join(", "));
    if (!origin.settings && !origin.id.isEmpty() && origin.id != target.id) {
        return Tr::tr("This call was made on the saved server %1, and would now go out without its settings.")
            .arg(origin.label);
    }
    return {};
}

Concern twinConcern(const CallRequest &request, store::CallId twin)
{
    const QString way = request.isSafeToRetry()
                            ? Tr::tr("To repeat it safely, use Retry in the history. A new call may do it twice.")
                            : Tr::tr("Sending it again may do it twice.");
    return {Concern::Kind::UnsettledTwin,
            Tr::tr("The same write was sent as call %1, and its outcome is still unknown. %2")
                .arg(QString::number(twin), way),
            request.isSafeToRetry() ? twin : 0};
}

} // namespace

Caution cautionFor(const CallRequest &request, const store::Server &server)
{
    // An assistant asks its own user, and has no way to put our question.
    if (request.caller.kind == store::Caller::Kind::Assistant)
        return Caution::None;
    return std::max(server.caution, request.leastCaution);
}

Result<QList<Concern>> concernsAbout(const CallRequest &request, const GateFacts &facts)
{
    const bool isRetry = request.retryOf != 0;
    if (const Result<> allowed =
            isRetry && request.origin ? checkRetryTarget(*request.origin, facts.target) : Result<>();
        !allowed)
        return fail(allowed.error());
    if (facts.caution == Caution::None)
        return {};

    QList<Concern> concerns = facts.ofService;
    if (const QString difference = request.origin ? differenceFromOrigin(request, facts.target) : QString();
        !difference.isEmpty())
        concerns += {Concern::Kind::OtherSettings, difference};
    if (request.tool.effect() == mcp::Tool::Effect::Destructive)
        concerns += {Concern::Kind::Destructive, Tr::tr("The server marks this tool as destructive.")};
    else if (request.tool.isWrite() && facts.caution == Caution::High)
        concerns += {Concern::Kind::Write, Tr::tr("This is a write, and changes data on %1.").arg(facts.target.label)};
    if (isRetry && !request.isSafeToRetry()) {
        concerns += {Concern::Kind::UnsafeRetry,
                     Tr::tr("Call %1 has no id by which the server could know a repeat. If it did run, a retry does it "
                            "twice.")
                         .arg(request.retryOf)};
    }
    if (!isRetry && facts.twin != 0)
        concerns += twinConcern(request, facts.twin);
    return concerns;
}

Result<> checkRetryTarget(const store::Target &origin, const store::Target &target)
{
    const bool isAnotherSaved = !target.id.isEmpty() && !store::isSameServer(origin, target);
    if (origin.address == target.address && origin.account == target.account && !isAnotherSaved)
        return {};
    return fail(Error::Kind::Usage, Step::Input,
                Tr::tr("A retry goes to the same server, address and account as the call did: %1 at %2.")
                    .arg(origin.label, origin.address),
                Tr::tr("Run it again as a new call to send it elsewhere."));
}

} // namespace mcpdesk::desk
