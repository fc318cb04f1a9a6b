#include "tests/ui/forms/FormUser.h"

#include "ui/theme/Theme.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QMenu>

namespace mcpdesk::test {
namespace {

void replaceText(QWidget *editor, const QString &text)
{
    editor->setFocus();
    QTest::keySequence(editor, QKeySequence::SelectAll);
    // A first key makes an omitted field present, even if the text is to be empty.
    QTest::keyClick(editor, 'x');
    QTest::keyClick(editor, Qt::Key_Backspace);
    for (const char32_t character : text.toUcs4()) {
        const QString typed = QString::fromUcs4(&character, 1);
        QTest::sendKeyEvent(QTest::Click, editor, character == '\n' ? Qt::Key_Return : Qt::Key_unknown, typed, {});
    }
}

} // namespace

FormUser::FormUser(const json::Value &schema, const json::Value &value)
{
    [[maybe_unused]] static const bool themed = (ui::applyTheme(ui::Appearance::Light), true);
    std::ignore = await([&](QObject *, const Callback<> &done) { form.setSchema(schema, [done] { done({}); }); });
    if (value.exists())
        form.setValue(value);
    form.setContentsMargins(ui::space::s, ui::space::s, ui::space::s, 0);
    form.setBackgroundRole(QPalette::Base);
    form.resize(396, 720);
    form.show();
    form.activateWindow();
    if (!QTest::qWaitForWindowActive(&form, patienceMs))
        qFatal("The form did not become active.");
    settle();
}

void FormUser::settle()
{
    for (int turn = 0; turn < 4; ++turn) {
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

void FormUser::reach(const json::Path &path)
{
    for (qsizetype depth = 0; depth < path.size(); ++depth) {
        const QString parent = json::toString(path.first(depth));
        const QString child = json::toString(path.first(depth + 1));
        const auto isThere = [&] { return find(child + "/menu") != nullptr; };
        if (!isThere() && !find(parent + "/add") && !find(parent + "/variant") && find(parent + "/open"))
            click(parent + "/open");
        if (isThere() || !find(parent + "/add"))
            continue;
        if (const auto *key = std::get_if<QString>(&path[depth])) {
            replaceText(find(parent + "/add"), *key);
            press(Qt::Key_Return);
        } else {
            click(parent + "/add");
        }
    }
}

void FormUser::type(const json::Path &path, const QString &text)
{
    reach(path);
    const QString name = json::toString(path);
    if (!find(name + "/menu")) {
        QVERIFY2(choose(json::toString(path.first(path.size() - 1)) + "/variant", text), qPrintable(name));
        return;
    }
    if (find<QComboBox>(name) && choose(name, text))
        return;
    // A container typed whole, or text that a list does not offer.
    if (!find(name) || find<QComboBox>(name)) {
        use(name, "Edit as JSON");
        replaceText(find(name), json::parse(text) ? text : QString::fromUtf8(json::print(text)));
    } else {
        replaceText(find(name), text);
    }
    settle();
}

void FormUser::click(const QString &name)
{
    auto *button = find<QAbstractButton>(name);
    QVERIFY2(button, qPrintable(name));
    button->click();
    settle();
}

bool FormUser::choose(const QString &name, const QString &entry)
{
    auto *box = find<QComboBox>(name);
    const int index = box ? box->findText(entry) : -1;
    if (index < 0)
        return false;
    box->setFocus();
    QTest::keyClick(box, index == box->count() - 1 ? Qt::Key_End : Qt::Key_Home);
    for (int step = 0; step < index && box->currentIndex() < index; ++step)
        QTest::keyClick(box, Qt::Key_Down);
    settle();
    return true;
}

void FormUser::use(const QString &path, const QString &entry)
{
    click(path + "/menu");
    auto *menu = qobject_cast<QMenu *>(QApplication::activePopupWidget());
    QVERIFY(menu);
    const QList<QAction *> actions = menu->actions();
    const auto found = std::ranges::find_if(actions, [&](QAction *action) { return action->text().startsWith(entry); });
    QVERIFY2(found != actions.end(), qPrintable(entry));
    menu->setActiveAction(*found);
    QTest::keyClick(menu, Qt::Key_Return);
    form.activateWindow();
    settle();
}

void FormUser::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    QWidget *popup = QApplication::activePopupWidget();
    QTest::keyClick(popup ? popup : form.focusWidget(), key, modifiers);
    settle();
}

QString FormUser::label(const QString &name) const
{
    const auto *shown = find<QLabel>(name);
    return shown ? shown->text() : QString();
}

QString FormUser::focusedName() const
{
    return form.focusWidget() ? form.focusWidget()->objectName() : QString();
}

} // namespace mcpdesk::test
