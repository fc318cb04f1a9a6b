#include "app/checks/suite/Masks.h"
#include "app/checks/suite/Shape.h"
#include "app/checks/suite/Suite.h"
#include "app/mcp/ResultData.h"
#include "app/secrets/Redactor.h"

#include <QRegularExpression>

namespace mcpdesk::checks {

namespace {

class SuiteWriter {
public:
    explicit SuiteWriter(const QString &name) : m_suite{.name = name} {}

    void add(const store::HistoryEntry &entry);
    const Suite &suite() const { return m_suite; }

private:
    struct Origin {
        qsizetype step = 0;
        json::Path path;
        QString variable; ///< Set once a later step uses it.
    };

    json::Value withVariableAt(const json::Value &arguments, json::Path path);
    QString carried(const QString &text);
    QString freeName(const json::Path &path);
    void noteIds(const json::Value &value, const json::Path &path);

    Suite m_suite;
    QHash<QString, Origin> m_ids;
    QHash<QString, int> m_uses;
};

void SuiteWriter::add(const store::HistoryEntry &entry)
{
    constexpr qsizetype mostCheckedFields = 8;
    const store::Call &call = entry.call;
    SuiteStep step{.name = call.tool, .tool = call.tool, .freshIds = call.generatedPaths};
    json::Value arguments = call.arguments.isObject() ? call.arguments : json::Value::object();
    for (const json::Path &path : call.generatedPaths)
        arguments = json::withValueAt(arguments, path, {}).value_or(arguments);
    step.arguments = withReferences(arguments, [this](const QString &text) {
        // What was given before any result showed it is the user's own, and no echo of it is carried.
        if (!m_ids.contains(text))
            m_ids.insert(text, {});
        return carried(text);
    });
    for (const json::Path &path : call.secretPaths) {
        if (!call.generatedPaths.contains(path))
            step.arguments = withVariableAt(step.arguments, path);
    }

    const bool hasData = entry.outcome == store::Outcome::Ok && !entry.resultTooLarge();
    const json::Value data = hasData ? mcp::resultData(entry.result) : json::Value();
    for (const json::Member &field : data.members()) {
        const bool isNamed = !field.key.is(otherKeys) && !holdsMask(field.key);
        if (step.expectations.size() < mostCheckedFields && isNamed && !field.value.isNull())
            step.expectations += {{"data", field.name()}, "exists", true};
    }
    noteIds(data, {"data"});
    m_suite.steps += step;
}

/// A variable cannot stand for a key, so the whole object around a masked key is asked for.
json::Value SuiteWriter::withVariableAt(const json::Value &arguments, json::Path path)
{
    while (json::toString(path).contains(secrets::mask) || !json::withValueAt(arguments, path, nullptr))
        path.removeLast();
    return *json::withValueAt(arguments, path, "${" + freeName(path.isEmpty() ? json::Path{"arguments"} : path) + '}');
}

QString SuiteWriter::carried(const QString &text)
{
    Origin &origin = m_ids[text];
    if (origin.variable.isEmpty() && !origin.path.isEmpty()) {
        origin.variable = freeName(origin.path);
        m_suite.steps[origin.step].saves += {origin.variable, origin.path};
    }
    return origin.variable;
}

QString SuiteWriter::freeName(const json::Path &path)
{
    static const QRegularExpression others("^data\\.|[^\\w.]");
    const QString name = json::toString(path).remove(others);
    const int uses = ++m_uses[name];
    return uses == 1 && !name.isEmpty() ? name : name + '-' + QString::number(uses);
}

/// Arrays are left out: on another run, the same position may hold another record.
void SuiteWriter::noteIds(const json::Value &value, const json::Path &path)
{
    static const QRegularExpression idLike("^id$|Id$|ID$|_id$|^identifier$|[cC]ursor$");
    for (const json::Member &member : value.members()) {
        const json::Path inner = path + json::Path{member.name()};
        const QString text = member.value.toString();
        if (member.key.is(otherKeys) || holdsMask(member.key))
            continue;
        if (text.size() >= 4 && !m_ids.contains(text) && idLike.match(member.name()).hasMatch() &&
            !text.contains(secrets::mask))
            m_ids.insert(text, {m_suite.steps.size(), inner});
        noteIds(member.value, inner);
    }
}

} // namespace

Suite suiteFromCalls(const QString &name, const QList<store::HistoryEntry> &calls)
{
    SuiteWriter writer(name);
    for (const store::HistoryEntry &entry : calls)
        writer.add(entry);
    return writer.suite();
}

Suite suiteFromHistory(const QString &name, QList<store::HistoryEntry> calls, const secrets::Redactor &redactor)
{
    for (store::HistoryEntry &entry : calls)
        entry.call = maskedCall(entry.call, redactor);
    return suiteFromCalls(name, calls);
}

} // namespace mcpdesk::checks
