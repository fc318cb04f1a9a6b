#include "app/net/Address.h"
#include "app/services/Service.h"
#include "app/services/accounts/Account.h"

namespace mcpdesk::services {
namespace {

Connection readPaperclipGrant(const json::Value &record)
{
    const json::Value &revokedAt = record["revokedAt"];
    return {.id = json::plainText(record["id"]),
            .client = record["clientName"].toString(),
            .organization = record["companyName"].toString(),
            .scopes = record["scopes"].toStringList(),
            .created = QDateTime::fromString(record["createdAt"].toString(), Qt::ISODateWithMs),
            .revoked = revokedAt.exists() && !revokedAt.isNull(),
            .revokedAt = QDateTime::fromString(revokedAt.toString(), Qt::ISODateWithMs)};
}

class PaperclipAccount : public Account {
public:
    using Account::Account;

    void probe(QObject *context, Callback<bool> done) override
    {
        probeGuarded("/api/mcp/setup", context, std::move(done));
    }

    QString caveat() const override { return revocationCaveat(Service::Paperclip); }

private:
    void fetch(QObject *context, Callback<QList<Connection>> done) override
    {
        request("GET", "/api/mcp/setup", {}, context,
                [this, context, done = std::move(done)](const Result<json::Value> &setup) {
                    setNotice(setup && (*setup)["enabled"].isFalse()
                                  ? Tr::tr("Assistant connections are switched off on this instance, so none of these "
                                           "can call it now. They work again once it is switched on, unless revoked.")
                                  : QString());
                    fetchRecords("/api/mcp/connections", readPaperclipGrant, context, done);
                });
    }

    void remove(const QString &id, QObject *context, Callback<json::Value> done) override
    {
        request("DELETE", "/api/mcp/connections/" + QUrl::toPercentEncoding(id), {}, context, std::move(done));
    }
};

} // namespace

std::unique_ptr<Account> paperclipAccount(net::Http &http, secrets::Redactor &redactor, const QUrl &serverUrl)
{
    return std::make_unique<PaperclipAccount>(http, redactor, QUrl(net::originOf(serverUrl) + "/api/auth"));
}

} // namespace mcpdesk::services
