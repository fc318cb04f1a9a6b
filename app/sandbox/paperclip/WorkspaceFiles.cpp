// A task's documents with their revisions, and its attachments with the tickets that move them.

#include "app/sandbox/paperclip/Workspace.h"

#include <QCryptographicHash>

namespace mcpdesk::sandbox::paperclip {
namespace {

constexpr Duration ticketLifetime = 10min;

Refusal transferRefusal(const QString &message)
{
    return Refusal(Response::ofJson(Value::object({{"error", "transfer_unavailable"}, {"message", message}}), 403));
}

} // namespace

Value &Workspace::document(const Value &arguments)
{
    Value *found = m_documents.find({{"issueId", task(arguments)["id"]}, {"key", arguments["key"]}});
    if (!found)
        throw Rejection(404, "This task has no document with that key.");
    return *found;
}

Value Workspace::saveDocument(const Value &arguments, const Grant &grant)
{
    Value &found = task(arguments);
    const Value *current = m_documents.find({{"issueId", found["id"]}, {"key", arguments["key"]}});
    const Value &content = arguments["document"];
    if (!json::equivalent(content["baseRevisionId"], current ? (*current)["latestRevisionId"] : Value(nullptr)))
        throw Rejection(409, "baseRevisionId is not the document's latest revision.");
    return Value::object({{"document", writeDocument(found, arguments["key"], content, {"user", grant.accountId})}});
}

Value Workspace::writeDocument(Value &task, const Value &key, const Value &content, const Actor &actor)
{
    Value *written = m_documents.find({{"issueId", task["id"]}, {"key", key}});
    if (!written) {
        written = &m_documents.insert(Value::object(
            {{"id", newUuid()}, {"issueId", task["id"]}, {"key", key}, {"title", nullptr}, {"format", "markdown"}}));
    }
    const qint64 revision = (*written)["latestRevisionNumber"].toInteger().value_or(0) + 1;
    *written = merged(
        merged(*written, picked(content, {"title", "body"})),
        Value::object(
            {{"latestRevisionId", newUuid()}, {"latestRevisionNumber", revision}, {"updatedAt", m_site.timestamp()}}));
    keepRevision(*written);
    record(task, "issue.document_updated", actor);
    m_observer("document_updated", task, Value::object({{"documentKey", key}, {"revisionNumber", revision}}));
    return *written;
}

void Workspace::keepRevision(const Value &document)
{
    m_revisions.insert(Value::object({{"id", document["latestRevisionId"]},
                                      {"documentId", document["id"]},
                                      {"revisionNumber", document["latestRevisionNumber"]},
                                      {"body", document["body"]},
                                      {"createdAt", document["updatedAt"]}}));
}

Value Workspace::listRevisions(const Value &arguments)
{
    const Table::Pattern ofDocument{{"documentId", document(arguments)["id"]}};
    return Value::object({{"revisions", Value::array(m_revisions.newestFirst(ofDocument, "createdAt"))}});
}

Value Workspace::uploadUrl(const Value &arguments, const Grant &grant)
{
    const Value issueId = task(arguments)["id"];
    const Table::Pattern key{{"accountId", grant.accountId}, {"requestId", arguments["requestId"]}};
    const Value *known = m_uploads.find(key);
    if (!known)
        known = &m_uploads.insert(merged(Value::object(key), Value::object({{"id", newUuid()}, {"file", arguments}})));
    if (!json::equivalent((*known)["file"], arguments))
        throw Rejection(409, "This requestId announced another file.");
    const Value &id = (*known)["id"];
    if (const Value *saved = m_attachments.find({{"id", id}}))
        return Value::object({{"attachment", *saved}, {"status", "completed"}});
    const Value attachment =
        merged(Value::object({{"id", id}, {"issueId", issueId}, {"originalFilename", arguments["filename"]}}),
               picked(arguments, {"contentType", "byteSize", "sha256"}));
    return merged(
        issueTicket(attachment, true, grant),
        Value::object({{"headers", Value::object({{"Content-Type", arguments["contentType"]}})}, {"uploadId", id}}));
}

Value Workspace::downloadUrl(const Value &arguments, const Grant &grant)
{
    const Value *attachment = m_attachments.find({{"id", arguments["attachmentId"]}});
    if (!attachment || !hasTask(arguments["companyId"], (*attachment)["issueId"]))
        throw Rejection(404, "This organization has no such attachment.");
    return merged(issueTicket(*attachment, false, grant), Value::object({{"attachment", *attachment}}));
}

Value Workspace::issueTicket(const Value &attachment, bool uploads, const Grant &grant)
{
    const QString ticket = newSecret({});
    const Time expiry = m_site.clock.now() + ticketLifetime;
    m_tickets.insert(ticket, {&grant, attachment, uploads, expiry});
    return Value::object(
        {{"url", m_site.origin + "/mcp/files/" + (uploads ? "upload" : "download") + "?ticket=" + ticket},
         {"expiresAt", isoTime(expiry)},
         {"method", uploads ? "PUT" : "GET"}});
}

Workspace::Ticket Workspace::ticketIn(const Request &request, bool uploads) const
{
    Ticket ticket = m_tickets.value(request.query()["ticket"].toString());
    if (!ticket.grant || ticket.grant->revokedAt || ticket.uploads != uploads || ticket.expiresAt <= m_site.clock.now())
        throw transferRefusal("This ticket is unknown, expired or revoked. Ask for another.");
    return ticket;
}

Response Workspace::upload(const Request &request)
{
    const Value announced = ticketIn(request, true).attachment;
    const QByteArray digest = QCryptographicHash::hash(request.body, QCryptographicHash::Sha256).toHex();
    if (announced["sha256"].toUtf8() != digest || announced["byteSize"].toInteger() != request.body.size() ||
        announced["contentType"].toString() != request.header("Content-Type").section(';', 0, 0))
        throw transferRefusal("The bytes, their count or their Content-Type differ from what was announced.");
    const Value *saved = m_attachments.find({{"id", announced["id"]}});
    if (!saved) {
        saved = &m_attachments.insert(merged(announced, Value::object({{"createdAt", m_site.timestamp()}})));
        m_files.insert(announced["id"].toString(), request.body);
        ++m_site.counters.writes;
    }
    return Response::ofJson(Value::object({{"attachment", *saved}}));
}

Response Workspace::download(const Request &request)
{
    return {.type = "application/octet-stream",
            .body = m_files.value(ticketIn(request, false).attachment["id"].toString()),
            .headers = {{"Content-Disposition", "attachment"}}};
}

} // namespace mcpdesk::sandbox::paperclip
