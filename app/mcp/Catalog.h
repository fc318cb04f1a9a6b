#pragma once

#include "app/mcp/Request.h"

class QObject;

namespace mcpdesk::mcp {

class Client;

/// A view of one entry of tools/list; as cheap to copy as the value.
struct Tool {
    enum class Effect {
        Read,
        Write,       ///< Anything not marked read-only.
        Destructive, ///< A write marked destructiveHint: true.
    };

    json::Value definition;

    QString name() const { return definition["name"].toString(); }
    /// Empty where the server gives none.
    QString title() const;
    QString description() const { return definition["description"].toString(); }
    const json::Value &inputSchema() const { return definition["inputSchema"]; }
    const json::Value &outputSchema() const { return definition["outputSchema"]; }
    Effect effect() const;
    bool isWrite() const { return effect() != Effect::Read; }
    bool isIdempotent() const { return definition["annotations"]["idempotentHint"].isTrue(); }
    /// What is wrong with the definition; empty if nothing is.
    QString flaw() const;
};

enum class ListKind { Tools, Resources, ResourceTemplates, Prompts, Skills };

/// All pages of one list.
struct Listing {
    json::Value entries = json::Value::array(); ///< Each as the server sent it.
    /// What the user should know: a cursor that loops, a tool left out and why.
    QStringList warnings;
    /// How long the server says that this stays fresh; zero where it does not say.
    std::chrono::milliseconds freshFor{0};

    /// The entry of that name; its definition is Missing if there is none.
    Tool tool(const QString &name) const;
    QStringList names() const;
};

constexpr int maxPages = 10'000;
constexpr qsizetype maxListEntries = 200'000;

/// Follows every cursor. A server that does not know the method has an empty list.
void fetchList(Client &client, ListKind kind, QObject *context, Callback<Listing> done);

} // namespace mcpdesk::mcp
