#include "ui/viewers/TextView.h"
#include "tests/harness/widgets/Driving.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/viewers/text/TextCanvas.h"

#include <QClipboard>
#include <QRandomGenerator>
#include <QScrollBar>

using namespace mcpdesk;
using namespace mcpdesk::test::driving;

class TextViewTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { ui::applyTheme(ui::Appearance::Light); }
    void rowsLoseNoCharacter();
    void anyBytesGiveBoundedRows();
    void hiddenCharactersShow();
    void findsInAHugeLine();
    void selectsAndCopies();
    void deepWideNestingStaysCompact();
};

void TextViewTest::rowsLoseNoCharacter()
{
    QRandomGenerator random(1);
    const QStringList pieces{"a", "word ", "é", "語", "😀", "\n", "\r\n", "\""};
    for (int round = 0; round < 300; ++round) {
        QString text;
        for (int count = random.bounded(200); count > 0; --count)
            text += pieces[random.bounded(pieces.size())];
        const QByteArray bytes = text.toUtf8();
        const int columns = 4 + random.bounded(30);
        const auto rows = ui::wrapRows(bytes, columns);
        QString shown;
        for (size_t i = 0; i < rows.size(); ++i) {
            const qsizetype end = i + 1 < rows.size() ? rows[i + 1].start : bytes.size();
            const ui::DecodedRow row(QByteArrayView(bytes).first(end).sliced(rows[i].start));
            QVERIFY(row.text.size() <= columns);
            shown += row.text;
        }
        QCOMPARE(shown, text.remove(u'\r').remove(u'\n'));
    }
}

void TextViewTest::anyBytesGiveBoundedRows()
{
    for (const char byte : {'\x80', '\r', '\0', '\xF0'}) {
        const auto rows = ui::wrapRows(QByteArray(10'000, byte), 20);
        QVERIFY(rows.size() > 100);
    }
}

void TextViewTest::hiddenCharactersShow()
{
    QCOMPARE(ui::DecodedRow("a\x1b\xFF\xE2\x80\xAEz\r\n").text, QStringView(u"a\u241B\uFFFD\uFFFDz"));
    ui::TextView view;
    view.setText(QString(u'a') + QChar(0xD800));
    QCOMPARE(view.bytes(), "a\\ud800");
}

void TextViewTest::findsInAHugeLine()
{
    ui::TextView view;
    view.setBytes(QByteArray(3'000'000, 'x') + "ZÜRICH" + QByteArray(1000, 'x') + "Zürich");
    view.show();
    auto &canvas = awaited<ui::TextCanvas>(view);
    QTest::keyClick(&canvas, Qt::Key_F, Qt::ControlModifier);
    auto &field = awaited<QLineEdit>(view);
    field.setText("zürich");
    EVENTUALLY_EQUAL(view.selection(), "ZÜRICH");
    EVENTUALLY(canvas.verticalScrollBar()->value() > 10'000);
    QTest::keyClick(&field, Qt::Key_Return);
    EVENTUALLY_EQUAL(view.selection(), "Zürich");
    QTest::keyClick(&field, Qt::Key_Return);
    EVENTUALLY_EQUAL(view.selection(), "ZÜRICH");
    field.setText("absent");
    EVENTUALLY(labelsOf(view).contains("No match"));
}

void TextViewTest::selectsAndCopies()
{
    ui::TextView view;
    view.setText("9007199254740993, é\nsecond");
    view.show();
    auto &canvas = awaited<ui::TextCanvas>(view);
    QTest::mouseDClick(canvas.viewport(), Qt::LeftButton, {}, {30, 10});
    QTest::keyClick(&canvas, Qt::Key_C, Qt::ControlModifier);
    QCOMPARE(QGuiApplication::clipboard()->text(), "9007199254740993");
    QTest::mouseClick(canvas.viewport(), Qt::LeftButton, Qt::ShiftModifier, {200, 100});
    QCOMPARE(view.selection(), view.bytes());
}

void TextViewTest::deepWideNestingStaysCompact()
{
    const QByteArray text = QByteArray(250, '[') + QByteArray("1,").repeated(600'000) + '1' + QByteArray(250, ']');
    QVERIFY(ui::readableJson(test::parsed(text)) == text);
    QCOMPARE(ui::readableJson(test::parsed("[1]")), "[\n  1\n]");
}

MCPDESK_TEST(TextViewTest)
#include "TextViewTest.moc"
