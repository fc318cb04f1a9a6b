#include "ui/shell/settings/Preferences.h"

#include "app/desk/Desk.h"
#include "ui/pages/Shell.h"
#include "ui/shell/WindowState.h"
#include "ui/shell/settings/SettingsColumn.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QDir>

namespace mcpdesk::ui {
namespace {

QWidget *themeChoice(WindowState &state)
{
    auto *theme = new SegmentedTabs(Tr::tr("Theme"), {Tr::tr("System"), Tr::tr("Light"), Tr::tr("Dark")});
    theme->setCurrentIndex(static_cast<int>(state.appearance()));
    QObject::connect(theme, &QTabBar::currentChanged, theme,
                     [&state](int index) { state.setAppearance(static_cast<Appearance>(index)); });
    onThemeChange(theme, [theme, &state] { theme->setCurrentIndex(static_cast<int>(state.appearance())); });
    return theme;
}

QWidget *historyLimit(store::History &history)
{
    QLineEdit *entries = dataField();
    entries->setFixedWidth(120);
    history.limit(entries, [entries](const Result<qint64> &limit) {
        entries->setText(limit ? QString::number(*limit) : QString());
    });
    const auto apply = [&history, entries] {
        Shell *shell = Shell::around(entries);
        const int limit = entries->text().trimmed().toInt();
        setInvalid(entries, limit < 1);
        if (limit < 1)
            return shell->toast(Tr::tr("The limit must be a whole number, from 1 to two billion."));
        history.setLimit(limit, shell, [shell, limit](const Result<> &set) {
            shell->toast(!set         ? set.error().toString()
                         : limit == 1 ? Tr::tr("The history keeps the last call.")
                                      : Tr::tr("The history keeps the last %n calls.", nullptr, limit));
        });
    };
    QObject::connect(entries, &QLineEdit::returnPressed, entries, apply);
    QWidget *control = widgetOf(row({entries, onClick(secondaryButton(Tr::tr("Apply")), entries, apply), Stretch{}}));
    control->setFocusProxy(entries);
    return control;
}

QString secretsPlace(const secrets::SecretStore &secrets)
{
    if (!secrets.isPersistent())
        return Tr::tr("In memory, until MCP Desk closes");
    const QString file = secrets::SecretStore::chosenTokenFile();
    return file.isEmpty() ? Tr::tr("In the system keychain") : file;
}

} // namespace

QWidget *makePreferences(desk::Desk &desk, WindowState &state)
{
    auto *look = new SettingsGroup(Tr::tr("Appearance"));
    look->addRow(Tr::tr("Theme"), {}, themeChoice(state));

    auto *data = new SettingsGroup(Tr::tr("Data"));
    data->addRow(Tr::tr("Calls in the history"),
                 Tr::tr("Older ones are erased, except for writes whose outcome is unknown."),
                 historyLimit(desk.history()));
    QString folder = QDir::toNativeSeparators(desk.profile().folder());
    data->addRow(Tr::tr("Profile folder"), Tr::tr("MCPDESK_HOME chooses another."),
                 widgetOf(row({{(new Label(folder, Font::Mono))->elided(), 1},
                               copyButton(Tr::tr("Copy the folder's path"), [folder] { return folder; })})));
    data->addRow(Tr::tr("Tokens and secrets"), {}, (new Label(secretsPlace(desk.secrets())))->elided());
    return settingsColumn({look, data});
}

} // namespace mcpdesk::ui
