#include "app/assistants/import/EnvFile.h"
#include "app/store/References.h"
#include "tests/fuzz/targets/Target.h"

namespace mcpdesk::fuzz {
namespace {

void checkEnvValue(const QString &name, const QString &value)
{
    require(!name.isEmpty() && !name.contains(u'=') && !value.contains(QChar::Null), "a program can be given it");
    const store::Server server{.environment = {{name, store::asLiteral(value)}}, .importedFrom = "a file"};
    require(server.variables().isEmpty() && store::expandReferences(server).value().environment.first().value == value,
            "a value reaches the server as it is");
    if (!value.contains(u'\'') && !value.contains(u'\r')) {
        const auto again = assistants::parseEnvFile(QString(name + "='" + value + '\'').toUtf8()).variables;
        require(again == QList{std::pair(name, value)}, "single quotes keep any text");
    }
}

void runDotenv(const QByteArray &input)
{
    const auto variables = assistants::parseEnvFile(input).variables;
    for (const auto &[name, value] : variables)
        checkEnvValue(name, value);
    require(assistants::parseEnvFile("# note\n" + input).variables == variables, "a comment changes nothing");
    if (!input.contains('\r')) {
        require(assistants::parseEnvFile(QByteArray(input).replace("\n", "\r\n")).variables == variables,
                "CRLF means the same as LF");
    }
}

} // namespace

const Target dotenvTarget{runDotenv};

} // namespace mcpdesk::fuzz
