#include "app/cli/Options.h"

#include "app/base/ClosestName.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cmath>

namespace mcpdesk::cli {
namespace {

template <class Target> auto assigning(Target &target)
{
    return [&target](const QString &text) -> Result<> {
        target = text;
        return {};
    };
}

auto appending(QStringList &target)
{
    return [&target](const QString &text) -> Result<> {
        target.append(text);
        return {};
    };
}

template <class Integer> auto counting(const QString &name, Integer &target)
{
    return [name, &target](const QString &text) -> Result<> {
        bool ok = false;
        const qint64 number = text.toLongLong(&ok);
        if (!ok || number < 0 || !std::in_range<Integer>(number))
            return wrongUsage(Tr::tr("%1 takes a whole number, not \"%2\".").arg(name, text));
        target = static_cast<Integer>(number);
        return {};
    };
}

bool looksLikeOption(const QString &word)
{
    return word.size() > 1 && word[0] == u'-' && !word[1].isDigit();
}

} // namespace

tl::unexpected<Error> wrongUsage(const QString &cause, const QString &advice)
{
    return fail(Error::Kind::Usage, Step::Input, cause, advice);
}

void Options::add(Entry entry)
{
    entry.section = m_section;
    m_entries.push_back(std::move(entry));
}

void Options::argument(const QString &name, QString &target, const QString &help)
{
    add({.value = name, .help = help, .required = true, .take = assigning(target)});
}

void Options::argument(const QString &name, qint64 &target, const QString &help)
{
    add({.value = name, .help = help, .required = true, .take = counting(name, target)});
}

void Options::optionalArgument(const QString &name, QString &target, const QString &help)
{
    add({.value = name, .help = help, .take = assigning(target)});
}

void Options::optionalArgument(const QString &name, qint64 &target, const QString &help)
{
    add({.value = name, .help = help, .take = counting(name, target)});
}

void Options::arguments(const QString &name, QStringList &target, const QString &help)
{
    add({.value = name, .help = help, .repeats = true, .take = appending(target)});
}

void Options::flag(const QString &names, bool &target, const QString &help)
{
    add({.names = names, .help = help, .take = [&target](const QString &) -> Result<> {
             target = true;
             return {};
         }});
}

void Options::option(const QString &names, const QString &value, QString &target, const QString &help)
{
    add({.names = names, .value = value, .help = help, .take = assigning(target)});
}

void Options::option(const QString &names, const QString &value, std::optional<QString> &target, const QString &help)
{
    add({.names = names, .value = value, .help = help, .take = assigning(target)});
}

void Options::option(const QString &names, const QString &value, QStringList &target, const QString &help)
{
    add({.names = names, .value = value, .help = help, .repeats = true, .take = appending(target)});
}

void Options::option(const QString &names, const QString &value, int &target, const QString &help)
{
    add({.names = names, .value = value, .help = help, .take = counting(names, target)});
}

void Options::option(const QString &names, const QString &value, std::optional<double> &target, const QString &help)
{
    add({.names = names, .value = value, .help = help, .take = [names, &target](const QString &text) -> Result<> {
             bool ok = false;
             target = text.toDouble(&ok);
             if (!ok || *target < 0 || !std::isfinite(*target))
                 return wrongUsage(Tr::tr("%1 takes a number such as 2.5, not \"%2\".").arg(names, text));
             return {};
         }});
}

void Options::choice(const QString &names, const QString &value, const QStringList &choices, QString &target,
                     const QString &help)
{
    const auto take = [names, choices, &target](const QString &text) -> Result<> {
        if (!choices.contains(text))
            return wrongUsage(Tr::tr("%1 takes one of %2, not \"%3\".").arg(names, choices.join(", "), text),
                              didYouMean(text, choices));
        target = text;
        return {};
    };
    add({.names = names, .value = value, .help = help + ": " + choices.join(", "), .take = take});
}

void Options::require()
{
    m_entries.back().required = true;
}

Result<> Options::parse(const QStringList &words) const
{
    // Positional arguments come back as extras, since CLI11 would split a field such as ["a.b"]=[1,2] at its commas.
    CLI::App app;
    app.set_help_flag();
    app.allow_extras();
    app.allow_windows_style_options(false);
    std::vector<std::pair<const Entry *, const CLI::Option *>> declared;
    for (const Entry &entry : m_entries) {
        if (entry.names.isEmpty())
            continue;
        const std::string names = entry.names.toStdString();
        CLI::Option *option =
            entry.value.isEmpty() ? app.add_flag(names)->disable_flag_override() : app.add_option(names)->take_all();
        declared.emplace_back(&entry, option->required(entry.required));
    }
    std::vector<std::string> reversed;
    for (const QString &word : words)
        reversed.push_back(word.toStdString());
    std::ranges::reverse(reversed);
    try {
        app.parse(std::move(reversed));
    } catch (const CLI::ParseError &error) {
        return wrongUsage(QString::fromUtf8(error.what()) + u'.');
    }
    for (const auto &[entry, option] : declared) {
        if (option->count() > 1 && !entry->repeats && !entry->value.isEmpty())
            return wrongUsage(Tr::tr("%1 is given more than once.").arg(entry->names));
        for (const std::string &text : option->results()) {
            if (Result<> taken = entry->take(QString::fromStdString(text)); !taken)
                return taken;
        }
    }
    QStringList rest;
    for (const std::string &word : app.remaining())
        rest.append(QString::fromStdString(word));
    return takePositionals(rest);
}

Result<> Options::takePositionals(const QStringList &rest) const
{
    const qsizetype mark = rest.indexOf("--");
    QStringList words = rest.mid(0, mark);
    if (const auto unknown = std::ranges::find_if(std::as_const(words), looksLikeOption); unknown != words.cend()) {
        QStringList names;
        for (const Entry &entry : m_entries)
            names += entry.names.split(u',', Qt::SkipEmptyParts);
        const QString name = unknown->section(u'=', 0, 0);
        return wrongUsage(Tr::tr("There is no option %1 here.").arg(name), didYouMean(name, names));
    }
    if (mark >= 0)
        words += rest.mid(mark + 1);

    for (const Entry &entry : m_entries) {
        if (!entry.names.isEmpty())
            continue;
        if (entry.required && words.isEmpty())
            return wrongUsage(Tr::tr("%1 is missing.").arg(entry.value));
        for (bool first = true; !words.isEmpty() && (first || entry.repeats); first = false) {
            if (Result<> taken = entry.take(words.takeFirst()); !taken)
                return taken;
        }
    }
    // Not quoted, since a header that was left unquoted ends up here.
    if (!words.isEmpty())
        return wrongUsage(Tr::tr("There are too many arguments."), Tr::tr("Put quotes around a value with spaces."));
    return {};
}

} // namespace mcpdesk::cli
