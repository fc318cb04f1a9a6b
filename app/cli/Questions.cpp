#include "app/cli/Questions.h"

#include "app/base/Async.h"
#include "app/cli/Output.h"

namespace mcpdesk::cli {

bool canAsk()
{
    return isTerminal(Stream::In);
}

void ask(const QString &question, QObject *context, std::function<void(std::optional<QString>)> done, Echo echo)
{
    // In this order, echo is off before the question shows.
    readLine(context, std::move(done), echo);
    printQuestion(question);
}

void askYesOrNo(const QString &question, QObject *context, std::function<void(bool)> done)
{
    if (!canAsk())
        return deliver(context, std::move(done), false);
    ask(question + " [y/N]", context, [done = std::move(done)](const std::optional<QString> &line) {
        const QString answer = line.value_or(QString()).trimmed().toLower();
        done(answer == u"y" || answer == u"yes");
    });
}

desk::Confirm confirmation(bool yes, QObject *context)
{
    return [yes, context](const desk::Confirmation &asked, std::function<void(bool)> answer) {
        for (const desk::Concern &concern : asked.concerns) {
            // A refusal names the concerns itself.
            const bool isPlain =
                concern.kind == desk::Concern::Kind::Destructive || concern.kind == desk::Concern::Kind::Write;
            if (yes ? !isPlain : canAsk())
                printWarning(concern.text);
            if (concern.twin != 0 && !yes)
                printNote(Tr::tr("To repeat call %1 with its own ids: mcpdesk-cli history retry %1").arg(concern.twin));
        }
        if (yes)
            return deliver(context, std::move(answer), true);
        printNote(canAsk()
                      ? QString::fromUtf8(json::print(asked.arguments, json::Layout::Indented))
                      : Tr::tr("This call needs a yes, and there is no terminal to ask at; --yes agrees in advance."));
        askYesOrNo(asked.question(), context, std::move(answer));
    };
}

} // namespace mcpdesk::cli
