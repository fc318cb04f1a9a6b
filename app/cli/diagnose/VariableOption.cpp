#include "app/cli/diagnose/VariableOption.h"

namespace mcpdesk::cli {

void VariableOption::declare(Options &options)
{
    options.option("--var", "NAME[=TEXT]", m_given,
                   Tr::tr("Set ${NAME}; NAME:=JSON for other types, NAME alone for a secret in the environment"));
}

Result<> VariableOption::applyTo(checks::Suite &suite, secrets::Redactor &redactor) const
{
    for (const QString &given : m_given) {
        const QString head = given.section('=', 0, 0);
        const QString name = head.endsWith(':') ? head.chopped(1) : head;
        if (!checks::isVariableName(name))
            return wrongUsage(Tr::tr("--var takes NAME=text, NAME:=json or NAME."));
        Result<json::Value> value = json::Value(given.section('=', 1));
        if (!given.contains('=')) {
            if (!qEnvironmentVariableIsSet(name.toUtf8()))
                return wrongUsage(Tr::tr("The environment has no variable %1.").arg(name));
            value = json::Value(qEnvironmentVariable(name.toUtf8()));
            redactor.remember(value->toString());
        } else if (head != name) {
            value = json::parse(given.section('=', 1));
        }
        if (!value)
            return wrongUsage(Tr::tr("The value of %1 is not JSON.").arg(name));
        if (Result<> supplied = suite.supply(name, *value); !supplied)
            return supplied;
    }
    return {};
}

} // namespace mcpdesk::cli
