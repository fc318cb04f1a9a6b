#include "app/checks/suite/SuiteRun.h"
#include "app/reports/Text.h"

#include <QXmlStreamWriter>

namespace mcpdesk::checks {

namespace {

/// XML cannot hold most control characters, even escaped.
QString xmlText(QString text)
{
    text = reports::wellFormed(text);
    for (QChar &c : text) {
        if ((c < u' ' && c != u'\n' && c != u'\t') || c.unicode() >= 0xFFFE)
            c = QChar::ReplacementCharacter;
    }
    return text;
}

QString junitSeconds(qint64 milliseconds)
{
    return QString::number(static_cast<double>(milliseconds) / 1000, 'f', 3);
}

/// `problem` is the element that tells why it did not pass; empty if it did.
void writeTestCase(QXmlStreamWriter &xml, const QString &suite, const StepReport &step, const QString &problem)
{
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", xmlText(suite));
    xml.writeAttribute("name", xmlText(step.name));
    xml.writeAttribute("time", junitSeconds(step.durationMs));
    if (!problem.isEmpty()) {
        xml.writeStartElement(problem);
        xml.writeAttribute("message", xmlText(step.messages.value(0)));
        xml.writeCharacters(xmlText(step.messages.join('\n')));
        xml.writeEndElement();
    }
    xml.writeEndElement();
}

void writeTestSuite(QXmlStreamWriter &xml, const SuiteReport &report)
{
    using enum StepReport::Status;
    qint64 total = 0;
    for (const StepReport &step : report.steps)
        total += step.durationMs;
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", xmlText(report.name));
    xml.writeAttribute("tests", QString::number(report.steps.size() + 1));
    xml.writeAttribute("failures", QString::number(report.count(Failed)));
    xml.writeAttribute("errors", QString::number(report.count(Unconfirmed) + (report.failure ? 1 : 0)));
    xml.writeAttribute("skipped", QString::number(report.count(Skipped)));
    xml.writeAttribute("time", junitSeconds(total));
    xml.writeAttribute("timestamp", report.started.toString("yyyy-MM-ddTHH:mm:ss"));
    writeTestCase(xml, report.name, {.name = "connect", .messages = {report.failure.value_or(Error()).toString()}},
                  report.failure ? "error" : "");
    int number = 0;
    for (StepReport step : report.steps) {
        // CI services merge cases of one name.
        step.name = QString::number(++number) + ". " + step.name;
        writeTestCase(xml, report.name, step,
                      QStringList{"", "failure", "skipped", "error"}.at(static_cast<int>(step.status)));
    }
    xml.writeEndElement();
}

} // namespace

qsizetype SuiteReport::count(StepReport::Status status) const
{
    return std::ranges::count(steps, status, &StepReport::status);
}

bool SuiteReport::hasUnknownWrite() const
{
    return std::ranges::count(steps, store::Outcome::Unknown, &StepReport::outcome) > 0;
}

QString SuiteReport::summary() const
{
    using enum StepReport::Status;
    return Tr::tr("%1 passed, %2 failed, %3 not run.")
        .arg(QString::number(count(Passed)), QString::number(count(Failed)),
             QString::number(count(Skipped) + count(Unconfirmed)));
}

QString keyword(StepReport::Status status)
{
    return QStringList{"passed", "failed", "skipped", "unconfirmed"}.at(static_cast<int>(status));
}

json::Value toJson(const StepReport &step)
{
    return json::Value::object({{"name", step.name},
                                {"status", keyword(step.status)},
                                {"outcome", store::keyword(step.outcome)},
                                {"durationMs", step.durationMs},
                                {"messages", step.messages}});
}

json::Value toJson(const SuiteReport &report)
{
    return json::Value::object({{"name", report.name},
                                {"passed", report.passed()},
                                {"error", report.failure ? report.failure->toString() : json::Value()},
                                {"steps", reports::jsonArray(report.steps)}});
}

QByteArray toJUnit(const QList<SuiteReport> &reports)
{
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuites");
    for (const SuiteReport &report : reports)
        writeTestSuite(xml, report);
    xml.writeEndDocument();
    return bytes;
}

} // namespace mcpdesk::checks
