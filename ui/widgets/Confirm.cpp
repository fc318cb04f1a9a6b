#include "ui/widgets/Confirm.h"

#include "app/base/Error.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QCheckBox>
#include <QDialog>
#include <QPlainTextEdit>

namespace mcpdesk::ui {

QWidget *detailsBox(const QString &details)
{
    constexpr qsizetype longest = 20'000;
    auto *box = named(new QPlainTextEdit, Tr::tr("Details"));
    box->setReadOnly(true);
    box->setTabChangesFocus(true);
    box->setFont(font(Font::Mono));
    box->setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    box->setPlainText(details.left(longest));
    if (details.size() > longest)
        box->appendPlainText(omissionNote(details.size() - longest));
    constexpr int charactersInLine = 56;
    const qsizetype lines = box->blockCount() + 1 + details.size() / charactersInLine;
    box->setFixedHeight(std::clamp<qsizetype>(lines, 3, 14) * box->fontMetrics().lineSpacing() + space::m);
    return box;
}

void confirm(QWidget *parent, const Confirmation &question, std::function<void(bool)> confirmed,
             std::function<void()> declined)
{
    auto *dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(question.title);

    auto *content = column(
        {row({new IconLabel("warning", Color::Danger, 20), {(new Label(question.title, Font::Heading))->wrapped(), 1}}),
         (new Label(question.text))->wrapped()},
        12);
    if (!question.details.isEmpty())
        content->addWidget(detailsBox(question.details));
    QCheckBox *option = nullptr;
    if (!question.option.isEmpty()) {
        option = new QCheckBox(plainMenuText(question.option));
        option->setChecked(true);
        content->addWidget(option);
    }
    QPushButton *cancel = onClick(secondaryButton(Tr::tr("Cancel")), dialog, &QDialog::reject);
    content->addSpacing(space::xs);
    content->addLayout(row({Stretch{}, cancel, onClick(dangerButton(question.action), dialog, &QDialog::accept)}));
    dialog->setLayout(padded(content, space::l));
    dialog->setFixedWidth(480);
    dialog->resize(480, content->totalHeightForWidth(480));
    cancel->setDefault(true);
    cancel->setFocus();

    QObject::connect(dialog, &QDialog::accepted, parent,
                     [option, confirmed = std::move(confirmed)] { confirmed(option && option->isChecked()); });
    if (declined)
        QObject::connect(dialog, &QDialog::rejected, parent, std::move(declined));
    dialog->open();
}

} // namespace mcpdesk::ui
