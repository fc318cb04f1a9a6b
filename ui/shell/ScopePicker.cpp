#include "ui/shell/ScopePicker.h"

#include "ui/shell/Connector.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QCheckBox>
#include <QListWidget>

namespace mcpdesk::ui {
namespace {

QListWidget *scopeList(const auth::ScopeOffer &offer)
{
    auto *list = named(new QListWidget, Tr::tr("Scopes"));
    list->setFont(font(Font::Mono));
    list->setUniformItemSizes(true);
    list->setSelectionMode(QAbstractItemView::NoSelection);
    QStringList scopes = offer.offered + offer.suggested + offer.held;
    scopes.removeDuplicates();
    const QStringList &ticked = offer.held.isEmpty() ? offer.suggested : offer.held;
    for (const QString &scope : std::as_const(scopes))
        (new QListWidgetItem(scope, list))->setCheckState(ticked.contains(scope) ? Qt::Checked : Qt::Unchecked);
    list->setFixedHeight(qBound(2, list->count(), 14) * rowHeight + space::s);
    return list;
}

QWidget *scopeChoices(Connector &connector, const auth::ScopeOffer &offer, QWidget *sheet)
{
    QListWidget *list = scopeList(offer);
    auto *more = named(new QLineEdit, Tr::tr("Other scopes"));
    more->setPlaceholderText(Tr::tr("Other scopes, separated by spaces"));
    auto *device = new QCheckBox(Tr::tr("Use a code on another device"));
    const auto signIn = [&connector, list, more, device, sheet] {
        QStringList scopes;
        for (int row = 0; row < list->count(); ++row) {
            if (list->item(row)->checkState() == Qt::Checked)
                scopes.append(list->item(row)->text());
        }
        scopes += more->text().split(' ', Qt::SkipEmptyParts);
        auth::SignInOptions options{.scope = scopes.join(' ')};
        if (device->isChecked())
            options.flow = store::OAuthSettings::Flow::Device;
        connector.signIn(options);
        sheet->deleteLater();
    };
    const QString about =
        Tr::tr("Tick what MCP Desk may do on %1. The server asks for your consent, and may grant less.")
            .arg(connector.session().server().label());
    return widgetOf(padded(
        column({(new Label(about))->wrapped(), list, more, device,
                row({onClick(primaryButton(Tr::tr("Sign in"), "sign-in"), sheet, signIn), Stretch{}}), Stretch{}},
               12),
        space::l));
}

} // namespace

QWidget *makeScopePicker(Connector &connector)
{
    QVBoxLayout *slot = column({});
    auto *sheet = new StateView(scrolling(centered(widgetOf(slot), 560)));
    sheet->showLoading(Tr::tr("Asking the server what it offers…"), [sheet] { sheet->deleteLater(); });
    QObject::connect(&connector, &QObject::destroyed, sheet, &QObject::deleteLater);
    const auto show = [connector = QPointer(&connector), sheet, slot](const Result<auth::ScopeOffer> &offer) {
        if (!offer) {
            sheet->showError(offer.error());
        } else if (connector) {
            slot->addWidget(scopeChoices(*connector, *offer, sheet));
            sheet->showContent();
        }
    };
    desk::Session &session = connector.session();
    session.prepare(sheet, [&session, sheet, show](const Result<> &prepared) {
        if (prepared)
            session.authenticator()->offeredScopes(sheet, show);
        else
            show(fail(prepared.error()));
    });
    return sheet;
}

} // namespace mcpdesk::ui
