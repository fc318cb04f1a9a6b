#include "tests/schema/Generator.h"
#include "tests/ui/forms/FormUser.h"
#include "ui/forms/FieldView.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QLineEdit>
#include <QPointer>

using namespace mcpdesk;

class RoundTripTest : public QObject {
    Q_OBJECT

private slots:
    void valueToFormToValueIsTheIdentity();
    void anyUseKeepsFieldsAndValueInStep();

private:
    static void reenter(QWidget *input);
    static void verifyShown(const test::FormUser &user);
};

/// Makes an editor report what it shows, by a change that is then taken back.
void RoundTripTest::reenter(QWidget *input)
{
    if (auto *box = qobject_cast<QComboBox *>(input)) {
        emit box->activated(box->currentIndex());
        return;
    }
    QTest::keySequence(input, qobject_cast<QLineEdit *>(input) ? QKeySequence::MoveToEndOfLine
                                                               : QKeySequence::MoveToEndOfDocument);
    QTest::keyClick(input, '7');
    QTest::keyClick(input, Qt::Key_Backspace);
}

void RoundTripTest::verifyShown(const test::FormUser &user)
{
    const json::Value whole = user.form.value();
    for (const ui::FieldView *view : user.form.findChildren<ui::FieldView *>()) {
        if (view->isVisible())
            QCOMPARE(view->value(), json::find(whole, view->place().path));
    }
}

void RoundTripTest::valueToFormToValueIsTheIdentity()
{
    test::Generator generator(3, true);
    test::FormUser user({});
    int reentered = 0;
    for (int round = 0; round < 300; ++round) {
        const json::Value source = generator.rootSchema();
        const json::Value value = generator.objectFor(source, source);
        const QByteArray description = json::print(json::Value::array({source, value}));
        user.form.setSchema(source);
        user.form.setValue(value);
        user.settle();
        verifyShown(user);

        user.form.setView(ui::Form::View::Json);
        reenter(user.find("/json"));
        user.form.setView(ui::Form::View::Fields);
        QVERIFY2(user.form.value() == value, description + user.sent());

        for (const QPointer<ui::FieldView> view : user.form.findChildren<ui::FieldView *>()) {
            QWidget *input = view && view->isVisible() && view->editor() ? view->editor()->input() : nullptr;
            // Null shows as a placeholder, so there is no text to read back.
            if (!input || !view->value().exists() ||
                (view->value().isNull() && view->editorKind() != ui::EditorKind::Choice))
                continue;
            // Clearing the last position of a tuple omits it.
            if (view->place().role == ui::FieldPlace::Role::Position && view->value().is(""))
                continue;
            reenter(input);
            ++reentered;
            QVERIFY2(equivalent(user.form.value(), value), description + user.sent());
        }
        // Text that is retyped loses the escapes that it did not need.
        QCOMPARE(test::parsed(QString(user.sent()).replace(QChar(0xa0), "\\u00a0").toUtf8()), value);
    }
    QVERIFY(reentered > 500);
}

void RoundTripTest::anyUseKeepsFieldsAndValueInStep()
{
    test::Generator generator(4, true);
    QRandomGenerator random(4);
    test::FormUser user({});
    for (int round = 0; round < 60; ++round) {
        user.form.setSchema(generator.rootSchema());
        for (int step = 0; step < 25; ++step) {
            user.settle();
            verifyShown(user);
            QWidgetList controls = user.form.findChildren<QWidget *>();
            controls.removeIf([](const QWidget *one) {
                return !one->isVisible() || one->accessibleName().isEmpty() || one->objectName().endsWith("/menu");
            });
            if (controls.isEmpty())
                break;
            QWidget *control = controls.at(random.bounded(controls.size()));
            control->setFocus();
            if (auto *button = qobject_cast<QAbstractButton *>(control))
                button->click();
            else if (random.bounded(6) == 0)
                user.press(Qt::Key_Up, Qt::AltModifier);
            else if (qobject_cast<QComboBox *>(control))
                user.press(random.bounded(2) == 0 ? Qt::Key_Up : Qt::Key_Down);
            else
                user.press(
                    std::array{Qt::Key_A, Qt::Key_T, Qt::Key_1, Qt::Key_Backspace, Qt::Key_Return}[random.bounded(5)]);
        }
        user.validate();
    }
}

MCPDESK_TEST(RoundTripTest)
#include "RoundTripTest.moc"
