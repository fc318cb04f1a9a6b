#include "ui/pages/connections/GuidanceBanner.h"

#include "ui/pages/Shell.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/MarkdownView.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>

namespace mcpdesk::ui {

void showGuidance(Banner &banner, Shell &shell, const vendors::Guidance &guidance)
{
    using Level = vendors::Guidance::Level;
    if (guidance.level == Level::None)
        return banner.hide();
    const Tone tone = guidance.level == Level::Failure   ? Tone::Danger
                      : guidance.level == Level::Warning ? Tone::Warning
                                                         : Tone::Neutral;
    banner.showNotice(tone, guidance.title, guidance.text);
    if (guidance.moreScopes)
        banner.addButton(Tr::tr("Ask for more access"),
                         [&shell, scopes = *guidance.moreScopes] { shell.askForScopes(scopes); });
    if (const QUrl url = guidance.actionUrl; !url.isEmpty()) {
        banner
            .addButton(plainMenuText(Tr::tr("Open %1").arg(url.host(QUrl::FullyEncoded))), [url] { openWebLink(url); })
            ->setToolTip(plainToolTip(url.toString(QUrl::FullyEncoded)));
    }
    if (const QString reference = guidance.requestRef; !reference.isEmpty()) {
        banner
            .addButton(Tr::tr("Copy reference"),
                       [&shell, reference] {
                           QGuiApplication::clipboard()->setText(reference);
                           shell.toast(Tr::tr("Copied %1, for the service's support.").arg(reference));
                       })
            ->setToolTip(plainToolTip(reference));
    }
}

} // namespace mcpdesk::ui
