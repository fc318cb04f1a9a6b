#include "tests/harness/widgets/Driving.h"
#include "tests/ui/forms/FormUser.h"
#include "ui/forms/FieldDescription.h"

#include <QApplication>
#include <QCalendarWidget>
#include <QClipboard>
#include <QComboBox>
#include <QMenu>
#include <QPlainTextEdit>
#include <QRandomGenerator>
#include <QScrollArea>
#include <QScrollBar>
#include <QSignalSpy>
#include <QTemporaryFile>
#include <QThreadPool>
#include <QUuid>

using namespace mcpdesk;
using json::Value;
using test::FormUser;
using test::parsed;

class FormTest : public QObject {
    Q_OBJECT

private slots:
    void showsOmittedNullAndSet();
    void startsWithRequiredDefaults();
    void editsLists();
    void editsTuplesAndMaps();
    void switchesVariantsWithoutLoss();
    void followsConditions();
    void keepsTextThatIsNotJson();
    void showsProblemsUntilTheFieldChanges();
    void marksGeneratedValues();
    void offersEarlierValues();
    void searchesLongEnums();
    void takesLongAndPastedText();
    void hasToolsForFormats();
    void buildsRowsAsTheyAreSeen();
    void dropsACheckThatAnEditOutdates();
    void measuresDescriptionsAsALabelDoes();
    void worksFromTheKeyboard();
    void showsServerTextAsText();

private:
    static Value withFields(const QByteArray &properties, const QByteArray &more = {});
};

Value FormTest::withFields(const QByteArray &properties, const QByteArray &more)
{
    return parsed(R"({"type":"object","properties":{)" + properties + "}" + (more.isEmpty() ? "" : "," + more) + "}");
}

void FormTest::showsOmittedNullAndSet()
{
    FormUser user(withFields(R"("s":{"type":["string","null"],"default":"x"},"n":{"type":["integer","string"]})"));
    QCOMPARE(user.label("s/state"), "not sent");
    QCOMPARE(user.find<QLineEdit>("s")->placeholderText(), "Default: x");
    user.type("s", "a");
    QCOMPARE(user.label("s/state") + user.sent(), R"(set{"s":"a"})");
    user.press(Qt::Key_Backspace);
    QCOMPARE(user.label("s/state") + user.sent(), R"(empty{"s":""})");
    user.click("s/null");
    QCOMPARE(user.label("s/state") + user.sent(), R"(null{"s":null})");
    user.click("s/clear");
    QCOMPARE(user.label("s/state") + user.sent(), "not sent{}");

    user.type("n", "42");
    QCOMPARE(user.label("n/state") + user.sent(), R"(as integer{"n":42})");
    user.use("n", "Send as string");
    QCOMPARE(user.sent(), R"({"n":"42"})");
}

void FormTest::startsWithRequiredDefaults()
{
    FormUser user(withFields(R"("n":{"type":"number","default":1.0},"z":{"type":"string"},"o":{"type":"object",
        "required":["k"],"properties":{"k":{"default":"d"},"m":{"type":"integer"}}})",
                             R"("required":["n"])"));
    QCOMPARE(user.sent(), R"({"n":1.0})");
    user.type("o.m", "2");
    QCOMPARE(user.sent(), R"({"n":1.0,"o":{"k":"d","m":2}})");
    QCOMPARE(user.find<QLineEdit>("o.k")->text(), "d");
    user.press(Qt::Key_Backspace);
    QCOMPARE(user.sent(), R"({"n":1.0})");

    user.form.focusField({"o", "k"});
    user.press(Qt::Key_D);
    QCOMPARE(user.sent(), R"({"n":1.0,"o":{"k":"d"}})");
    user.click("o.k/clear");

    user.type("z", "a");
    user.type("n", "");
    QCOMPARE(user.sent(), R"({"z":"a"})");
    user.type("n", "-1e");
    QCOMPARE(user.find<QLineEdit>("n")->text(), "-1e");
    user.press(Qt::Key_3);
    QCOMPARE(user.sent(), R"({"n":-1e3,"z":"a"})");
}

void FormTest::editsLists()
{
    FormUser user(withFields(R"("l":{"type":"array","maxItems":3,"items":{"type":"integer"}},
                                "e":{"type":"array","items":{"enum":["a","b"]}})"));
    for (const char *index : {"0", "1", "2"})
        user.type(QString("l[%1]").arg(index), index);
    QVERIFY(!user.find("l/add"));
    user.press(Qt::Key_Up, Qt::AltModifier);
    QCOMPARE(user.sent() + user.focusedName(), R"({"l":[0,2,1]}l[1])");
    user.use("l[0]", "Move down");
    user.click("l[2]/clear");
    QCOMPARE(user.sent(), R"({"l":[2,0]})");
    user.type("l[0]", "");
    QCOMPARE(user.validate().problems.at(0).toString(), "l[0]: Must be an integer, not a string.");
    user.click("l[0]/clear");
    user.click("l[0]/clear");
    QCOMPARE(user.sent(), "{}");
    user.use("l", "Send an empty list");
    user.click("e/add");
    user.click("e/add");
    QCOMPARE(user.sent(), R"({"l":[],"e":["a","b"]})");
}

void FormTest::editsTuplesAndMaps()
{
    FormUser user(withFields(R"("t":{"prefixItems":[{"type":"number"},{"type":"number"}],"items":false},
                                "m":{"type":"object","additionalProperties":{"type":"integer"}})"));
    user.type("t[1]", "2");
    QCOMPARE(user.sent(), R"({"t":["",2]})");
    QVERIFY(!user.find("t/add"));
    user.click("t/clear");

    user.type("m.a", "1");
    user.type("m.b", "2");
    user.use("m.a", "Rename the key");
    QTest::keyClicks(user.form.focusWidget(), "c.d\r");
    QCOMPARE(user.sent(), R"({"m":{"c.d":1,"b":2}})");
    user.use("m.b", "Rename the key");
    QTest::keyClicks(user.form.focusWidget(), "c.d\r");
    QCOMPARE(user.sent(), R"({"m":{"c.d":1,"b":2}})");
}

void FormTest::switchesVariantsWithoutLoss()
{
    FormUser user(
        withFields(R"("id":{"type":"string"},"p":{"anyOf":[{"type":"string"},{"type":"array"}]})", R"("oneOf":[
        {"properties":{"by":{"const":"post"},"street":{"type":"string"}},"required":["by"]},
        {"properties":{"by":{"const":"locker"},"box":{"type":"integer","default":1}},"required":["by","box"]}])"));
    user.type("id", "7");
    QVERIFY(!user.find("street"));
    user.validate();
    VERIFY_CONTAINS(user.label("/note"), "by: Is required");
    QCOMPARE(user.focusedName(), "/variant");
    user.choose("/variant", "post");
    user.type("street", "Elm");
    user.choose("/variant", "locker");
    QCOMPARE(user.sent(), R"({"by":"locker","id":"7","box":1})");
    user.choose("/variant", "post");
    QCOMPARE(user.sent(), R"({"by":"post","id":"7","street":"Elm"})");

    user.type("p", "one");
    user.choose("p/variant", "array");
    QCOMPARE(user.form.value()["p"], Value::array());
    user.choose("p/variant", "string");
    QCOMPARE(user.form.value()["p"], "one");
}

void FormTest::followsConditions()
{
    FormUser user(withFields(R"("mode":{"type":"string"},"n":{"type":"integer"})", R"(
        "if":{"properties":{"mode":{"const":"on"}},"required":["mode"]},
        "then":{"properties":{"mode":{"minLength":1},"port":{"type":"integer","default":80}},"required":["port"]},
        "dependentSchemas":{"n":{"properties":{"unit":{"enum":["s"]}}}})"));
    QVERIFY(!user.find("port") && !user.find("unit"));
    user.form.focusField({"mode"});
    user.press(Qt::Key_O);
    user.press(Qt::Key_N);
    QCOMPARE(user.sent(), R"({"mode":"on","port":80})");
    // What was entered stays in sight when its condition no longer holds.
    user.press(Qt::Key_E);
    QCOMPARE(user.sent(), R"({"mode":"one","port":80})");
    QVERIFY(user.find("port"));
    user.type("n", "1");
    QVERIFY(user.find("unit"));
}

void FormTest::keepsTextThatIsNotJson()
{
    FormUser user(withFields(R"("a":{"type":"integer"})"));
    user.form.setView(ui::Form::View::Json);
    auto *text = user.find<QPlainTextEdit>("/json");
    text->setPlainText(R"({"z":1.10,"a":)");
    user.form.setView(ui::Form::View::Fields);
    QCOMPARE(user.form.view(), ui::Form::View::Json);
    QVERIFY(!user.form.readable() && !user.validate().isValid() && !user.form.setField({"a"}, 1));
    VERIFY_CONTAINS(user.label("/json/note"), "line 1");
    test::driving::snapshot(user.form, "form-json");
    text->setPlainText(R"({"z":1.10,"a":"5"})");
    user.form.setView(ui::Form::View::Fields);
    user.settle();
    QCOMPARE(user.find<QPlainTextEdit>("a")->toPlainText(), R"("5")");

    user.find<QPlainTextEdit>("z")->setPlainText("[1,");
    user.form.setView(ui::Form::View::Json);
    QVERIFY(user.form.view() == ui::Form::View::Fields && !user.form.readable());
    VERIFY_CONTAINS(user.label("z/note"), "line 1");
}

void FormTest::showsProblemsUntilTheFieldChanges()
{
    FormUser user(withFields(R"("a":{"type":"string"},"n":{"type":"integer","maximum":9},"d":{"format":"date"})",
                             R"("required":["a"])"));
    user.type("d", "soon");
    user.type("n", "99");
    EVENTUALLY_EQUAL(user.label("n/note"), "Must be at most 9.");
    VERIFY_CONTAINS(user.label("d/note"), "format date");
    QCOMPARE(user.label("a/note"), "");
    user.validate();
    QCOMPARE(user.label("a/note") + user.focusedName(), "Is required.a");
    test::driving::snapshot(user.form, "form-problems");

    user.type("a", "x");
    user.form.showProblems({{{"a"}, {}, "Taken."}});
    user.type("n", "9");
    QCOMPARE(user.label("a/note") + user.label("n/note"), "Taken.");
    user.type("a", "y");
    QCOMPARE(user.label("a/note"), "");
}

void FormTest::marksGeneratedValues()
{
    FormUser user(withFields(R"("id":{"type":"string"})"));
    QSignalSpy changes(&user.form, &ui::Form::changed);
    VERIFY_OK(user.form.setGenerated({"id"}, "g"));
    VERIFY_OK(user.form.setField({"x", "y"}, 1));
    QCOMPARE(changes.size(), 2);
    QCOMPARE(user.label("id/state") + user.sent(), R"(generated{"id":"g","x":{"y":1}})");
    QVERIFY(user.form.generatedFields() == QList<json::Path>{{"id"}});
    user.type("id", "g");
    QCOMPARE(user.label("id/state"), "set");
    QVERIFY(user.form.generatedFields().isEmpty());
    QVERIFY(!user.form.setField({"id", "deeper"}, 1));
}

void FormTest::offersEarlierValues()
{
    FormUser user(withFields(R"("a":{"type":"string"},"taskId":{"type":"string"})"));
    user.form.setSuggestionProvider([](const json::Path &field) {
        return field == json::Path{"taskId"}
                   ? std::vector<ui::Suggestion>{{"t-1", "Fix the roof"}, {22, "Paint the door"}}
                   : std::vector<ui::Suggestion>();
    });
    user.form.focusField();
    user.press(Qt::Key_Tab);
    QVERIFY(QApplication::activePopupWidget());
    for (const Qt::Key key : {Qt::Key_D, Qt::Key_O, Qt::Key_Down, Qt::Key_Return})
        user.press(key);
    QCOMPARE(user.sent(), R"({"taskId":"22"})");
    QCOMPARE(user.label("taskId/state"), "Paint the door");
}

void FormTest::searchesLongEnums()
{
    QStringList members;
    for (int index = 0; index < 10'000; ++index)
        members += QString("zone-%1").arg(index);
    FormUser user(withFields(R"("z":{"enum":)" + json::print(members) + "}"));
    user.form.focusField();
    for (const Qt::Key key : {Qt::Key_9, Qt::Key_8, Qt::Key_7, Qt::Key_6})
        user.press(key);
    EVENTUALLY(QApplication::activePopupWidget());
    user.press(Qt::Key_Down);
    user.press(Qt::Key_Return);
    QCOMPARE(user.sent(), R"({"z":"zone-9876"})");
}

void FormTest::takesLongAndPastedText()
{
    FormUser user(withFields(R"("s":{"type":"string"})"));
    user.type("s", "a");
    user.press(Qt::Key_Return, Qt::ShiftModifier);
    user.press(Qt::Key_B);
    QVERIFY(user.find<QPlainTextEdit>("s"));
    QCOMPARE(user.form.value()["s"], "a\nb");

    for (const QString &text : {QString("a\r\nb"), QString(40'000, u'x'), QString(3'000'000, u'y')}) {
        user.click("s/clear");
        user.form.focusField({"s"});
        QApplication::clipboard()->setText(text);
        user.press(Qt::Key_V, Qt::ControlModifier);
        user.form.setView(ui::Form::View::Json);
        user.settle();
        user.form.setView(ui::Form::View::Fields);
        QVERIFY(user.form.value()["s"].toString() == text);
    }
}

void FormTest::hasToolsForFormats()
{
    FormUser user(withFields(R"("u":{"type":"string","format":"uuid"},"p":{"type":"string","writeOnly":true},
        "d":{"type":"string","format":"date-time"},"f":{"type":"string","contentEncoding":"base64"},
        "keys":{"type":"array","writeOnly":true})"));
    user.type("keys[0]", "k");
    QCOMPARE(user.find<QLineEdit>("keys[0]")->echoMode(), QLineEdit::Password);
    user.click("u/dice");
    QVERIFY(!QUuid(user.form.value()["u"].toString()).isNull());

    VERIFY_OK(user.form.setField({"p"}, "two\nlines"));
    QCOMPARE(user.find<QLineEdit>("p")->echoMode(), QLineEdit::Password);
    user.click("p/eye");
    QCOMPARE(user.find<QLineEdit>("p")->echoMode(), QLineEdit::Normal);

    user.type("d", "2031-05-17T09:30:00+02:00");
    user.click("d/calendar");
    test::driving::snapshot(*QApplication::activePopupWidget(), "form-calendar");
    auto *days = QApplication::activePopupWidget()->findChild<QAbstractItemView *>();
    QTest::keyClick(days, Qt::Key_Right);
    QTest::keyClick(days, Qt::Key_Return);
    QCOMPARE(user.form.value()["d"], "2031-05-18T09:30:00+02:00");

    QTemporaryFile file;
    QVERIFY(file.open() && file.write("\xff\x00z", 3) == 3 && file.flush());
    user.click("f/attach");
    test::driving::chooseFile(user.form, file.fileName());
    EVENTUALLY_EQUAL(user.form.value()["f"], "/wB6");
}

void FormTest::buildsRowsAsTheyAreSeen()
{
    QByteArrayList fields;
    for (int index = 0; index < 500; ++index)
        fields += "\"f" + QByteArray::number(index) + R"(":{"type":"integer","description":"One of many."})";
    FormUser user(withFields(fields.join(','), R"("required":["f450"])"));
    QVERIFY(user.form.inputFields().size() < 50);
    QScrollBar *bar = user.form.findChild<QScrollArea *>()->verticalScrollBar();
    EVENTUALLY((bar->triggerAction(QScrollBar::SliderToMaximum), user.find("f60")));

    user.validate();
    QCOMPARE(user.focusedName(), "f450");
    EVENTUALLY(!user.find("f450")->visibleRegion().isEmpty());
    QVERIFY(user.form.inputFields().size() < 150);

    user.form.setSchema({});
    EVENTUALLY(user.form.findChildren<QLineEdit *>(QRegularExpression("^f")).isEmpty());
}

void FormTest::dropsACheckThatAnEditOutdates()
{
    FormUser user(withFields(R"("file":{"type":"string"},"n":{"type":"integer"})"),
                  Value::object({{"file", QString(1'000'000, u'a')}}));
    QList<bool> verdicts;
    const auto check = [&] { user.form.validate([&](const schema::Report &report) { verdicts += report.isValid(); }); };
    check();
    VERIFY_OK(user.form.setField({"n"}, "many"));
    QThreadPool::globalInstance()->waitForDone();
    FormUser::settle();
    QVERIFY(verdicts.isEmpty());

    check();
    check();
    EVENTUALLY(!verdicts.isEmpty());
    QThreadPool::globalInstance()->waitForDone();
    FormUser::settle();
    QCOMPARE(verdicts, QList{false});
    QVERIFY(!user.label("n/note").isEmpty());
}

void FormTest::measuresDescriptionsAsALabelDoes()
{
    QRandomGenerator random(7);
    ui::FieldDescription description;
    const std::unique_ptr<ui::Label> label(ui::hint());
    for (int round = 0; round < 30; ++round) {
        QStringList words;
        for (int count = random.bounded(1, 25); count > 0; --count)
            words += QString(random.bounded(1, 9), QChar(u'a' + random.bounded(26)));
        description.showText(words.join(u' '));
        label->setText(words.join(u' '));
        for (int ask = 0; ask < 20; ++ask) {
            const int width = 60 + 37 * random.bounded(12);
            QCOMPARE(description.heightForWidth(width), label->heightForWidth(width));
        }
    }
}

void FormTest::worksFromTheKeyboard()
{
    FormUser user(withFields(R"("l":{"type":"array","items":{"type":"string"}},"b":{"type":"boolean"},"s":{})"));
    user.form.focusField();
    user.press(Qt::Key_Space);
    QStringList stops;
    for (int stop = 0; stop < 4; ++stop) {
        stops += user.focusedName();
        QVERIFY(!user.form.focusWidget()->accessibleName().isEmpty());
        user.press(Qt::Key_Tab);
    }
    QCOMPARE(stops.join(u' '), "l[0] l/add b s");
    user.form.focusField({"b"});
    user.press(Qt::Key_F);
    QCOMPARE(user.sent(), R"({"l":[""],"b":false})");
    user.press(Qt::Key_Period, Qt::ControlModifier);
    test::driving::snapshot(*QApplication::activePopupWidget(), "form-menu");
    user.press(Qt::Key_Down);
    user.press(Qt::Key_Return);
    QCOMPARE(user.sent(), R"({"l":[""]})");
}

void FormTest::showsServerTextAsText()
{
    const QByteArray hostile = "<img src=x>%1" + QByteArray(100'000, 'w');
    FormUser user(withFields(QByteArray(R"("X":{"title":"X","description":"X","format":"X","default":"X","enum":["X"]},
        "u":{"oneOf":[{"title":"X","properties":{"X":{"const":1}}},{"properties":{"X":{"const":"X"}}}]})")
                                 .replace("X", hostile)));
    for (const QLabel *label : user.form.findChildren<QLabel *>()) {
        QCOMPARE(label->textFormat(), Qt::PlainText);
        QVERIFY(label->text().size() < 1000 && !label->toolTip().contains("<img"));
    }

    QVERIFY(user.form.findChild<QScrollArea *>()->widget()->width() <= user.form.width());
}

MCPDESK_TEST(FormTest)
#include "FormTest.moc"
