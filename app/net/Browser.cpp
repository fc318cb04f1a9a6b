#include "app/net/Browser.h"

#include "app/base/Words.h"
#include "app/net/Address.h"

#include <QProcess>

namespace mcpdesk::net {
namespace {

QStringList systemOpener()
{
#if defined(Q_OS_WIN)
    return {"rundll32", "url.dll,FileProtocolHandler"};
#elif defined(Q_OS_MACOS)
    return {"open"};
#else
    return {"xdg-open"};
#endif
}

} // namespace

Result<> openInBrowser(const QUrl &url)
{
    if (!isWebUrl(url))
        return fail(Error::Kind::Refused, Step::Authorization, Tr::tr("Only http and https links are opened."));
    const Result<QStringList> chosen = splitWords(qEnvironmentVariable("BROWSER"));
    if (!chosen)
        return fail(chosen.error());
    QStringList words = chosen->isEmpty() ? systemOpener() : *chosen;

    QProcess process;
    process.setProgram(words.takeFirst());
    process.setArguments(words << url.toString(QUrl::FullyEncoded));
    process.setStandardInputFile(QProcess::nullDevice());
    process.setStandardOutputFile(QProcess::nullDevice());
    process.setStandardErrorFile(QProcess::nullDevice());
    if (!process.startDetached()) {
        return fail(Error::Kind::Usage, Step::Authorization,
                    Tr::tr("The browser command “%1” could not be started.").arg(process.program()),
                    Tr::tr("Open the link yourself, or set BROWSER to a command that opens one."));
    }
    return {};
}

} // namespace mcpdesk::net
