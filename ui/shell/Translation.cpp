#include "ui/shell/Translation.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QLibraryInfo>
#include <QTranslator>
#include <memory>

namespace mcpdesk::ui {
namespace {

/// Where lupdate loses track of the namespaces, it files a call of Tr::tr under "Tr".
class BothContexts : public QTranslator {
public:
    using QTranslator::QTranslator;

    QString translate(const char *context, const char *source, const char *note, int count) const override
    {
        const QString found = QTranslator::translate(context, source, note, count);
        return found.isNull() && qstrcmp(context, "McpDesk") == 0 ? QTranslator::translate("Tr", source, note, count)
                                                                  : found;
    }
};

bool installCatalog(const QString &name, const QString &folder)
{
    auto translator = std::make_unique<BothContexts>(qApp);
    return translator->load(QLocale(), name, "_", folder) && QCoreApplication::installTranslator(translator.release());
}

} // namespace

void installTranslation(const store::Profile &profile)
{
    for (const QString &parent :
         {profile.folder(), QString(QCoreApplication::applicationDirPath() + "/../share/mcpdesk")}) {
        const QString folder = parent + "/translations";
        if (QFileInfo::exists(folder) && installCatalog("mcpdesk", folder)) {
            installCatalog("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
            return;
        }
    }
}

} // namespace mcpdesk::ui
