#include "ui/forms/FormContext.h"

namespace mcpdesk::ui {

FormContext::FormContext()
{
    m_turnEnd.setSingleShot(true);
    connect(&m_turnEnd, &QTimer::timeout, this, [this] {
        startTurn();
        emit rebuilt();
    });
    m_sweep.setSingleShot(true);
    connect(&m_sweep, &QTimer::timeout, this, &FormContext::deleteSome);
}

void FormContext::dispose(QWidget *widget)
{
    m_disposed.append(widget);
    m_sweep.start();
    noteRebuild();
}

void FormContext::deleteSome()
{
    for (int count = 0; count < 2 * rowsPerTurn && !m_disposed.isEmpty(); ++count)
        delete m_disposed.takeFirst();
    if (!m_disposed.isEmpty())
        m_sweep.start();
}

bool FormContext::takeRow()
{
    noteRebuild();
    return m_rowsLeft-- > 0;
}

void FormContext::markGenerated(const json::Path &path, const json::Value &value)
{
    m_generated.removeIf([&](const auto &mark) { return mark.first == path; });
    m_generated.append({path, value});
}

bool FormContext::isGenerated(const json::Path &path, const json::Value &value) const
{
    return m_generated.contains(std::pair(path, value));
}

void FormContext::keepGeneratedIn(const json::Value &root)
{
    m_generated.removeIf([&](const auto &mark) { return json::find(root, mark.first) != mark.second; });
}

QList<json::Path> FormContext::generatedFields() const
{
    QList<json::Path> paths;
    for (const auto &mark : m_generated)
        paths += mark.first;
    return paths;
}

} // namespace mcpdesk::ui
