#pragma once

#include "app/base/Error.h"

#include <QStringList>
#include <optional>
#include <vector>

namespace mcpdesk::cli {

/// What one command takes. Each declaration names the variable that parse() fills.
class Options {
public:
    struct Entry {
        QString names; ///< "-o,--output"; empty for a positional argument.
        QString value; ///< "FILE"; empty for a flag.
        QString help;
        QString section;
        bool required = false;
        bool repeats = false;
        std::function<Result<>(const QString &)> take;
    };

    /// Positional arguments, in order.
    void argument(const QString &name, QString &target, const QString &help);
    void argument(const QString &name, qint64 &target, const QString &help);
    void optionalArgument(const QString &name, QString &target, const QString &help);
    void optionalArgument(const QString &name, qint64 &target, const QString &help);
    /// All that remain.
    void arguments(const QString &name, QStringList &target, const QString &help);

    void flag(const QString &names, bool &target, const QString &help);
    void option(const QString &names, const QString &value, QString &target, const QString &help);
    void option(const QString &names, const QString &value, std::optional<QString> &target, const QString &help);
    /// May be repeated.
    void option(const QString &names, const QString &value, QStringList &target, const QString &help);
    /// Numbers below zero are refused.
    void option(const QString &names, const QString &value, int &target, const QString &help);
    void option(const QString &names, const QString &value, std::optional<double> &target, const QString &help);
    /// Adds `choices` to the help, and refuses anything else.
    void choice(const QString &names, const QString &value, const QStringList &choices, QString &target,
                const QString &help);
    /// Makes the last option a must.
    void require();
    /// The heading in the help for the options that follow.
    void section(const QString &title) { m_section = title; }

    const std::vector<Entry> &entries() const { return m_entries; }
    Result<> parse(const QStringList &words) const;

private:
    void add(Entry entry);
    Result<> takePositionals(const QStringList &rest) const;

    std::vector<Entry> m_entries;
    QString m_section;
};

/// A failure of Kind::Usage, which exits with 2.
tl::unexpected<Error> wrongUsage(const QString &cause, const QString &advice = {});

} // namespace mcpdesk::cli
