#include "app/auth/Parameters.h"

namespace mcpdesk::auth {
namespace {

bool hasField(const Form &form, const QString &name)
{
    return std::ranges::count(form, name, &Form::value_type::first) > 0;
}

} // namespace

Result<QList<store::Setting>> readParameters(const QStringList &pairs)
{
    QList<store::Setting> parameters;
    for (const QString &pair : pairs) {
        if (pair.indexOf(u'=') < 1) {
            return fail(Error::Kind::Usage, Step::Input, Tr::tr("“%1” is no authorization parameter.").arg(pair),
                        Tr::tr("Write NAME=value to add one, or NAME= to take one out."));
        }
        parameters.append({pair.section(u'=', 0, 0), pair.section(u'=', 1), false});
    }
    return checkParameters(parameters).map([&parameters] { return parameters; });
}

Result<> checkParameters(const QList<store::Setting> &parameters)
{
    static const QStringList ownSettings{"scope", "resource", "client_id", "client_secret", "redirect_uri"};
    static const QStringList protocol{"response_type",  "response_mode",         "state",
                                      "code_challenge", "code_challenge_method", "grant_type"};
    for (const store::Setting &parameter : parameters) {
        const QString &name = parameter.name;
        if (ownSettings.contains(name) || protocol.contains(name)) {
            return fail({.step = Step::Input,
                         .cause = Tr::tr("%1 cannot be set as an authorization parameter.").arg(name),
                         .advice = protocol.contains(name) ? Tr::tr("Take it out; a safe sign-in depends on its value.")
                                                           : Tr::tr("It has a setting of its own; use that."),
                         .remedy = Error::Remedy::EditServer});
        }
    }
    return {};
}

Form withParameters(Form form, const QList<store::Setting> &parameters)
{
    for (const store::Setting &parameter : parameters)
        form.removeIf([&parameter](const Form::value_type &field) { return field.first == parameter.name; });
    for (const store::Setting &parameter : parameters)
        form.emplace_back(parameter.name, parameter.value);
    return form;
}

QUrl pageAt(const QUrl &endpoint, const Form &required, const Form &preferred, const QList<store::Setting> &parameters)
{
    const QString own = endpoint.query(QUrl::FullyEncoded);
    Form form = required;
    form.removeIf([](const Form::value_type &field) { return field.second.isEmpty(); });
    for (const auto &field : preferred) {
        if (!decodeForm(own).contains(field.first) && !hasField(form, field.first))
            form += field;
    }
    form = withParameters(form, parameters);

    // The endpoint's own parameters keep their spelling.
    QStringList query = own.split(u'&', Qt::SkipEmptyParts);
    query.removeIf([&form](const QString &field) {
        return hasField(form, QUrl::fromPercentEncoding(field.section(u'=', 0, 0).toLatin1()));
    });
    query += QString::fromLatin1(encodeForm(form));
    return QUrl::fromEncoded(endpoint.toEncoded(QUrl::RemoveQuery | QUrl::RemoveFragment) + '?' +
                             query.join(u'&').toLatin1());
}

} // namespace mcpdesk::auth
