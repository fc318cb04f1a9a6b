#include "ui/pages/tools/ConfirmCall.h"

#include "ui/widgets/Confirm.h"

namespace mcpdesk::ui {
namespace {

Confirmation questionFor(const desk::Confirmation &asked)
{
    QStringList reasons;
    bool repeats = false;
    for (const desk::Concern &concern : asked.concerns) {
        reasons.append(concern.text);
        repeats |=
            concern.kind == desk::Concern::Kind::UnsettledTwin || concern.kind == desk::Concern::Kind::UnsafeRetry;
    }
    return {.title = asked.question(),
            .text = reasons.join("\n\n"),
            .details = QString::fromUtf8(json::print(asked.arguments, json::Layout::Indented)),
            .action = repeats ? Tr::tr("Run again") : Tr::tr("Run")};
}

} // namespace

desk::Confirm confirmOver(QWidget *page)
{
    return [page](const desk::Confirmation &asked, std::function<void(bool)> answer) {
        confirm(page, questionFor(asked), [answer](bool /*option*/) { answer(true); }, [answer] { answer(false); });
    };
}

} // namespace mcpdesk::ui
