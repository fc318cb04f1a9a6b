#include "tests/harness/widgets/Driving.h"
#include "ui/pages/docks/traffic/EventsPane.h"

#include <QAbstractItemModelTester>
#include <QRandomGenerator>
#include <set>

using namespace mcpdesk;

class LiveModelTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { ui::applyTheme(ui::Appearance::Light); }
    void anyMergesKeepOrderFilterAndLimit();
    void itemsThatComeDuringASearchAreNotLost();
    void eventsFollowAStreamThatDropsItsOldest();
};

namespace {

struct Numbered {
    qint64 id = 0;
};

class NumbersModel : public ui::LiveModel<Numbered> {
public:
    NumbersModel(qsizetype maxItems, qsizetype itemBytes)
        : LiveModel(maxItems, maxItems * itemBytes, nullptr), m_itemBytes(itemBytes)
    {
    }

    int columnCount(const QModelIndex &parent) const override { return parent.isValid() ? 0 : 1; }
    QVariant data(const QModelIndex &index, int role) const override
    {
        return index.isValid() && role == Qt::DisplayRole ? at(index.row()).id : QVariant();
    }

    QList<qint64> ids() const
    {
        QList<qint64> ids;
        std::ranges::transform(shownItems(), std::back_inserter(ids), &Numbered::id);
        return ids;
    }

protected:
    qsizetype bytesOf(const Numbered & /*item*/) const override { return m_itemBytes; }

private:
    qsizetype m_itemBytes;
};

NumbersModel::Filter multiplesOf(int divisor)
{
    return [divisor](const Numbered &item, const QList<Numbered> &) { return item.id % divisor == 0; };
}

} // namespace

void LiveModelTest::anyMergesKeepOrderFilterAndLimit()
{
    constexpr int limit = 25;
    QRandomGenerator random(3);
    NumbersModel model(limit, 1);
    const QAbstractItemModelTester tester(&model);
    std::set<qint64> kept;
    int divisor = 1;
    for (int round = 0; round < 200; ++round) {
        if (random.bounded(8) == 0)
            model.setFilter(multiplesOf(divisor = 1 + random.bounded(3)));
        QSet<qint64> ids;
        for (int count = random.bounded(round % 20 == 0 ? 60 : 6); count > 0; --count)
            ids.insert(2 * round + random.bounded(70));
        QList<Numbered> batch;
        for (const qint64 id : std::as_const(ids)) {
            batch.append(Numbered{id});
            kept.insert(id);
        }
        model.merge(batch);
        while (kept.size() > limit)
            kept.erase(kept.begin());
        QList<qint64> expected;
        std::ranges::copy_if(kept, std::back_inserter(expected), [&](qint64 id) { return id % divisor == 0; });
        QCOMPARE(model.ids(), expected);
    }
}

void LiveModelTest::itemsThatComeDuringASearchAreNotLost()
{
    NumbersModel model(4, backgroundThreshold);
    const QAbstractItemModelTester tester(&model);
    model.merge({{2}, {3}, {4}, {5}});
    model.setFilter(multiplesOf(2));
    model.merge({{6}, {7}});
    EVENTUALLY_EQUAL(model.ids(), (QList<qint64>{4, 6}));
}

void LiveModelTest::eventsFollowAStreamThatDropsItsOldest()
{
    ui::StreamEventsModel model;
    const QAbstractItemModelTester tester(&model);
    model.catchUp({.events = {{.name = "a"}, {.name = "b"}}});
    model.catchUp({.events = {{.name = "b"}, {.name = "c"}}, .droppedEvents = 1});
    QCOMPARE(model.rowCount(), 3);
    QCOMPARE(model.index(2, ui::StreamEventsModel::SummaryColumn).data().toString(), "c");
}

MCPDESK_TEST(LiveModelTest)
#include "LiveModelTest.moc"
