#include "ui/viewers/SaveFile.h"

#include "app/Async.h"
#include "app/support/Files.h"
#include "ui/shell/Shell.h"

#include <QFileDialog>
#include <QPointer>
#include <QRegularExpression>

namespace mcpdesk::ui {
namespace {

/// A bare, visible file name: no folder, no leading dot.
QString harmlessFileName(const QString &name)
{
    constexpr qsizetype longestName = 100;
    return name.right(longestName)
        .replace(QRegularExpression(R"([^\p{L}\p{N}._ -])"), "_")
        .remove(QRegularExpression(R"(\A[. -]+)"));
}

} // namespace

void saveFile(QWidget *parent, const QString &suggestedName, std::function<Result<QByteArray>()> produce)
{
    // The window owns the job, since the viewer that asked is replaced when the next result arrives.
    QWidget *window = parent->window();
    const auto report = [shell = QPointer(qobject_cast<Shell *>(window))](const QString &text) {
        if (shell)
            shell->toast(text);
    };
    auto *dialog = new QFileDialog(window, Tr::tr("Save"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(harmlessFileName(suggestedName));
    QObject::connect(dialog, &QFileDialog::fileSelected, window, [=](const QString &path) {
        const auto write = [=] {
            return produce().and_then([&](const QByteArray &bytes) { return support::saveFile(path, bytes); });
        };
        inBackground(window, write, [=](const Result<> &saved) {
            report(saved ? Tr::tr("Saved %1").arg(QFileInfo(path).fileName()) : saved.error().toString());
        });
    });
    dialog->open();
}

void chooseFile(QWidget *parent, const QString &filter, std::function<void(const QString &path)> chosen)
{
    auto *dialog = new QFileDialog(parent, Tr::tr("Open"), {}, filter + ";;" + Tr::tr("All files (*)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(chosen));
    dialog->open();
}

} // namespace mcpdesk::ui
