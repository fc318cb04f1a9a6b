#include "app/diagnose/bundle/Bundle.h"

#include "app/checks/catalog/CatalogDiff.h"
#include "app/checks/catalog/Lint.h"
#include "app/diagnose/bundle/Recording.h"
#include "app/diagnose/bundle/Replay.h"
#include "app/secrets/Redactor.h"
#include "tests/fuzz/targets/Target.h"

#include <QRegularExpression>
#include <QSet>

namespace mcpdesk::fuzz {
namespace {

void checkMarkdownIsInert(const QString &markdown)
{
    static const QRegularExpression live(R"((?<!\\)(\\\\)*[<\[]|[\x00-\x09\x0b-\x1f])");
    require(!QString::fromLatin1(markdown.toUtf8()).contains(live), "outside text makes no link, image or tag");
}

void checkBundleRewrite(const diagnose::Bundle &bundle)
{
    const QByteArray file = json::print(toJson(bundle, secrets::Redactor()));
    const Result<json::Value> document = json::parse(file);
    // Older forms of a catalog are wrapped anew, which can pass the limit.
    if (!document && document.error().cause.contains(u"levels deep"))
        return;
    const diagnose::Bundle again = diagnose::readBundle(document.value(), "bundle.json").value();
    require(again.calls.size() == bundle.calls.size() && again.traffic.size() == bundle.traffic.size() &&
                again.catalogs.size() == bundle.catalogs.size() && again.diagnoses.size() == bundle.diagnoses.size(),
            "a bundle that is written again keeps all its parts");
    for (qsizetype index = 0; index < bundle.traffic.size(); ++index) {
        const net::Exchange &before = bundle.traffic[index];
        const net::Exchange &after = again.traffic[index];
        require(after.id == before.id && after.status == before.status && after.totalMs == before.totalMs,
                "an exchange keeps its id, status and time");
    }
}

void checkBundleCatalogs(const diagnose::Bundle &bundle)
{
    const checks::Snapshot seen = diagnose::recordedSnapshot("seen", diagnose::recordedRequests(bundle.traffic));
    checks::Snapshot earlier = seen;
    for (const checks::Snapshot &catalog : bundle.catalogs) {
        require(checks::diffCatalogs(catalog, catalog).isEmpty(), "a catalog does not differ from itself");
        for (const checks::CatalogChange &change : checks::diffCatalogs(std::exchange(earlier, catalog), catalog))
            require(!change.message.isEmpty(), "a change is described");
        for (const checks::LintFinding &finding : checks::lint(catalog).findings)
            require(!finding.rule.isEmpty() && !finding.message.isEmpty(), "a finding has a rule and a message");
        checkMarkdownIsInert(toMarkdown(catalog));
    }
}

void runBundle(const QByteArray &input)
{
    const Result<diagnose::Bundle> bundle =
        diagnose::readBundle(json::parse(input).value_or(json::Value()), "bundle.json");
    if (!bundle)
        return;
    QSet<ExchangeId> ids;
    for (const net::Exchange &exchange : bundle->traffic)
        ids += exchange.id;
    require(ids.size() == bundle->traffic.size() && !ids.contains(0), "each exchange has an id of its own");
    checkMarkdownIsInert(summaryOf(*bundle));
    checkBundleRewrite(*bundle);
    checkBundleCatalogs(*bundle);

    using enum diagnose::Bundle::Contents;
    checkBundleRewrite(reducedTo(Shapes, *bundle, secrets::Redactor()));
    const diagnose::Bundle bare = reducedTo(NoPayloads, *bundle, secrets::Redactor());
    for (const store::HistoryEntry &entry : bare.calls)
        require(!entry.call.arguments.exists() && !entry.result.exists(), "stripping leaves no payload");
    if (const Result<checks::Suite> suite = diagnose::suiteFromBundle(*bundle, "replay")) {
        const Result<checks::Suite> read = checks::readSuite(toJson(*suite), "suite.json");
        require(read && toJson(*read) == toJson(*suite), "the suite of a bundle's calls is read back as written");
    }
}

} // namespace

const Target bundleTarget{.run = runBundle, .takesJson = true};

} // namespace mcpdesk::fuzz
