#include "tests/harness/widgets/Driving.h"
#include "ui/viewers/json/DiffModel.h"
#include "ui/viewers/json/JsonTreeModel.h"
#include "ui/viewers/json/RecordsModel.h"

#include <QAbstractItemModelTester>
#include <QRandomGenerator>

using namespace mcpdesk;
using test::parsed;

class ModelsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { ui::applyTheme(ui::Appearance::Light); }
    void treeShowsAnyValue();
    void everyItemOfALongListIsReached();
    void repeatedKeysAreSeparateRows();
    void recordsSortAndFilter();
    void diffNamesEachPlace();
};

void ModelsTest::treeShowsAnyValue()
{
    ui::JsonTreeModel model;
    const QAbstractItemModelTester tester(&model);
    for (const QByteArray text : {"null", "{}", "[]", "1.10", R"("\ud800")"}) {
        model.setValue(parsed(text));
        QCOMPARE(model.rowCount(), 1);
        QCOMPARE(model.index(0, ui::JsonTreeModel::ValueColumn).data().toString(), QString(text));
    }
    model.setValue(parsed("{\"a.b\":[[],{\"\":1}],\"long\":[" + QByteArray("0,").repeated(250) + "0]}"));
    QCOMPARE(json::toString(model.pathAt(model.indexAt({0, 1, 0}))), QString("[\"a.b\"][1][\"\"]"));
    model.setValue({});
    QCOMPARE(model.rowCount(), 0);
}

void ModelsTest::everyItemOfALongListIsReached()
{
    QRandomGenerator random(2);
    for (const qsizetype count : {1, 200, 201, 20'000, 20'001, 123'457}) {
        std::vector<json::Value> items;
        items.reserve(count);
        for (qsizetype i = 0; i < count; ++i)
            items.emplace_back(i);
        ui::JsonTreeModel model;
        model.setValue(json::Value::array(items));
        for (const qsizetype item : {qsizetype{0}, count - 1, qsizetype{random.bounded(int(count))}}) {
            const QModelIndex index = model.indexAt({item});
            QCOMPARE(model.valueAt(index), json::Value(item));
            QCOMPARE(model.pathAt(index), json::Path{item});
            for (QModelIndex step = index; step.isValid(); step = step.parent()) {
                QVERIFY(model.rowCount(step.parent()) <= ui::JsonTreeModel::maxChildren);
                QCOMPARE(model.index(step.row(), 0, step.parent()), step);
            }
        }
    }
}

void ModelsTest::repeatedKeysAreSeparateRows()
{
    ui::JsonTreeModel model;
    model.setValue(parsed(R"({"z":"First","a":0,"z":"first again"})"));
    const auto found = json::Search("FIRST").positions(model.value(), 10);
    QCOMPARE(found.size(), 2U);
    QCOMPARE(model.valueAt(model.indexAt(found[0])), "First");
    QCOMPARE(model.indexAt(found[1]).row(), 2);
}

void ModelsTest::recordsSortAndFilter()
{
    ui::RecordsModel model;
    const QAbstractItemModelTester tester(&model);
    model.setTable(json::findTables(parsed(R"({"rows":[{"n":10,"t":"apple"},{"n":9,"t":["Pineapple"]},{"n":1}]})"))[0]);
    model.sort(0, Qt::AscendingOrder);
    QCOMPARE(model.rows(), (json::Rows{2, 1, 0}));
    model.setFilter("APPLE");
    QCOMPARE(model.rows(), (json::Rows{1, 0}));
    QCOMPARE(json::toString(model.pathAt(model.index(0, 1))), "rows[1].t");
    model.sort(-1, Qt::AscendingOrder);
    QCOMPARE(model.rows(), (json::Rows{0, 1}));
}

void ModelsTest::diffNamesEachPlace()
{
    ui::DiffModel model;
    const QAbstractItemModelTester tester(&model);
    model.setDifferences(
        json::diff(parsed(R"({"id":9007199254740992,"old":1})"), parsed(R"({"id":9007199254740993,"new":null})")), "A",
        "B");
    QStringList cells;
    for (int row = 0; row < model.rowCount(); ++row) {
        for (int column = 0; column < model.columnCount(); ++column)
            cells += model.index(row, column).data().toString();
    }
    QCOMPARE(cells.join(u'|'), "changed|id|9007199254740992|9007199254740993|removed|old|1||added|new||null");
}

MCPDESK_TEST(ModelsTest)
#include "ModelsTest.moc"
