#include "ui/pages/Sections.h"
#include "ui/pages/diagnose/SuiteView.h"
#include "ui/pages/diagnose/SupportPages.h"
#include "ui/widgets/Controls.h"

namespace mcpdesk::ui {

QList<Section> diagnoseSections()
{
    const auto makeTests = [](Shell &shell, desk::Session &session) { return new SuiteView(shell, &session); };
    return {{"doctor", Tr::tr("Doctor"), Tr::tr("Find the step at which a connection fails"), makeDoctorPane},
            {"lint", Tr::tr("Lint"), Tr::tr("Check the catalog for what trips assistants up"), makeLintPane},
            {"changes", Tr::tr("Changes"), Tr::tr("Compare the catalog with the last visit, a file or another server"),
             makeChangesPane},
            {"tests", Tr::tr("Tests"), Tr::tr("Make and run a suite of calls, for CI"), makeTests},
            {"bench", Tr::tr("Bench"), Tr::tr("Measure a tool's speed"), makeBenchPane},
            {"tap", Tr::tr("Tap"), Tr::tr("Watch what a real assistant sends"), makeTapPane}};
}

QWidget *makeDiagnosePage(Shell &shell, desk::Session &session)
{
    return new Sections(
        shell, session, Tr::tr("Diagnose"), diagnoseSections(),
        onClick(quietButton(Tr::tr("Support bundle…"), "package"), &shell, [&shell] { showNewBundle(shell); }));
}

} // namespace mcpdesk::ui
