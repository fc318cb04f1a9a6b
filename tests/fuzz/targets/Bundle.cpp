#include "app/support/bundle/Bundle.h"

#include "app/secrets/Redactor.h"
#include "app/support/bundle/Recording.h"
#include "app/support/bundle/Replay.h"
#include "app/support/catalog/CatalogDiff.h"
#include "app/support/catalog/Lint.h"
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

void checkBundleRewrite(const support::Bundle &bundle)
{
    const QByteArray file = json::print(toJson(bundle, secrets::Redactor()));
    const Result<json::Value> document = json::parse(file);
    // Older forms of a catalog are wrapped anew, which can pass the limit.
    if (!document && document.error().cause.contains(u"levels deep"))
        return;
    const support::Bundle again = support::readBundle(document.value(), "bundle.json").value();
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

void checkBundleCatalogs(const support::Bundle &bundle)
{
    const support::Snapshot seen = support::recordedSnapshot("seen", support::recordedRequests(bundle.traffic));
    support::Snapshot earlier = seen;
    for (const support::Snapshot &catalog : bundle.catalogs) {
        require(support::diffCatalogs(catalog, catalog).isEmpty(), "a catalog does not differ from itself");
        for (const support::CatalogChange &change : support::diffCatalogs(std::exchange(earlier, catalog), catalog))
            require(!change.message.isEmpty(), "a change is described");
        for (const support::LintFinding &finding : support::lint(catalog).findings)
            require(!finding.rule.isEmpty() && !finding.message.isEmpty(), "a finding has a rule and a message");
        checkMarkdownIsInert(toMarkdown(catalog));
    }
}

void runBundle(const QByteArray &input)
{
    const Result<support::Bundle> bundle =
        support::readBundle(json::parse(input).value_or(json::Value()), "bundle.json");
    if (!bundle)
        return;
    QSet<ExchangeId> ids;
    for (const net::Exchange &exchange : bundle->traffic)
        ids += exchange.id;
    require(ids.size() == bundle->traffic.size() && !ids.contains(0), "each exchange has an id of its own");
    checkMarkdownIsInert(summaryOf(*bundle));
    checkBundleRewrite(*bundle);
    checkBundleCatalogs(*bundle);

    using enum support::Bundle::Contents;
    checkBundleRewrite(reducedTo(Shapes, *bundle, secrets::Redactor()));
    const support::Bundle bare = reducedTo(NoPayloads, *bundle, secrets::Redactor());
    for (const store::HistoryEntry &entry : bare.calls)
        require(!entry.call.arguments.exists() && !entry.result.exists(), "stripping leaves no payload");
    if (const Result<support::Suite> suite = support::suiteFromBundle(*bundle, "replay")) {
        const Result<support::Suite> read = support::readSuite(toJson(*suite), "suite.json");
        require(read && toJson(*read) == toJson(*suite), "the suite of a bundle's calls is read back as written");
    }
}

} // namespace

const Target bundleTarget{.run = runBundle, .takesJson = true};

} // namespace mcpdesk::fuzz
