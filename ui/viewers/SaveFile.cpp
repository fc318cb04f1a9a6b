#include "ui/viewers/SaveFile.h"

#include "app/base/Async.h"
#include "app/reports/Files.h"
#include "ui/widgets/NoticeWindow.h"

#include <QFileDialog>
#include <QPointer>
#include <QRegularExpression>
#include <QTimer>
#include <atomic>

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

/// The window keeps one of each kind: destroying Qt's own dialog blocks until the kernel has dropped its watches.
QFileDialog *fileDialogOf(QWidget *window, const QString &title)
{
    if (auto *kept = window->findChild<QFileDialog *>(title, Qt::FindDirectChildrenOnly)) {
        // Whoever asked last may have been cancelled.
        QObject::disconnect(kept, &QFileDialog::fileSelected, nullptr, nullptr);
        return kept;
    }
    auto *dialog = new QFileDialog(window, title);
    dialog->setObjectName(title);
    return dialog;
}

void writeInBackground(QWidget *window, const QString &path, const std::function<Result<QByteArray>()> &produce)
{
    const QString name = QFileInfo(path).fileName();
    const QPointer shell(qobject_cast<NoticeWindow *>(window));
    const auto cancelled = std::make_shared<std::atomic_bool>(false);
    auto *slow = new QTimer(window);
    slow->setSingleShot(true);
    slow->callOnTimeout([=] {
        if (shell)
            shell->toast(Tr::tr("Saving %1…").arg(name), Tr::tr("Cancel"), [cancelled] { *cancelled = true; });
    });
    slow->start(std::chrono::milliseconds(200));
    const auto write = [=] {
        return produce().and_then([&](const QByteArray &bytes) -> Result<QString> {
            if (*cancelled)
                return Tr::tr("Cancelled; %1 was not written.").arg(name);
            return reports::saveFile(path, bytes).map([&] { return Tr::tr("Saved %1").arg(name); });
        });
    };
    inBackground(window, write, [=](const Result<QString> &outcome) {
        delete slow;
        if (shell)
            shell->toast(outcome ? *outcome : outcome.error().toString());
    });
}

} // namespace

void saveFile(QWidget *parent, const QString &suggestedName, std::function<Result<QByteArray>()> produce)
{
    // The window owns the job, since the viewer that asked is replaced when the next result arrives.
    QWidget *window = parent->window();
    QFileDialog *dialog = fileDialogOf(window, Tr::tr("Save"));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(harmlessFileName(suggestedName));
    QObject::connect(
        dialog, &QFileDialog::fileSelected, window,
        [=](const QString &path) { writeInBackground(window, path, produce); }, Qt::SingleShotConnection);
    dialog->open();
}

void chooseFile(QWidget *parent, const QString &filter, std::function<void(const QString &path)> chosen)
{
    QFileDialog *dialog = fileDialogOf(parent->window(), Tr::tr("Open"));
    dialog->setNameFilters({filter, Tr::tr("All files (*)")});
    dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(chosen), Qt::SingleShotConnection);
    dialog->open();
}

} // namespace mcpdesk::ui
