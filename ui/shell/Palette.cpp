#include "ui/shell/Palette.h"

#include "app/base/Error.h"
#include "ui/theme/Paint.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/Lists.h"

#include <QKeyEvent>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>
#include <array>

namespace mcpdesk::ui {
namespace {

constexpr qsizetype mostPaletteRows = 60;
constexpr int paletteRowHeight = 32;

class PaletteDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem & /*option*/, const QModelIndex & /*index*/) const override
    {
        return {0, paletteRowHeight};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        paintRow(*painter, option);
        const QRect &rect = option.rect;
        index.data(Qt::DecorationRole)
            .value<QIcon>()
            .paint(painter, QRect(rect.left() + space::s, rect.top() + space::s, iconExtent, iconExtent));
        paintText(*painter, rect.adjusted(34, 0, -160, 0), index.data().toString(), Font::Body,
                  index.flags().testFlag(Qt::ItemIsEnabled) ? Color::Text : Color::Muted);
        paintText(*painter, rect.adjusted(rect.width() - 156, 0, -space::s, 0),
                  index.data(Qt::AccessibleDescriptionRole).toString(), Font::Small, Color::Muted, Qt::AlignRight);
    }
};

/// From best to worst.
enum PaletteMatch { WholeTitle, StartOfTitle, WordsInTitle, WordsAnywhere, NoMatch };

PaletteMatch paletteMatch(const PaletteEntry &entry, const QString &text, const QStringList &words)
{
    const auto inTitle = [&](const QString &word) { return entry.title.contains(word, Qt::CaseInsensitive); };
    const auto anywhere = [&](const QString &word) {
        return inTitle(word) || entry.keywords.contains(word, Qt::CaseInsensitive);
    };
    if (entry.title.startsWith(text, Qt::CaseInsensitive))
        return entry.title.size() == text.size() ? WholeTitle : StartOfTitle;
    if (std::ranges::all_of(words, inTitle))
        return WordsInTitle;
    return !entry.keywords.isEmpty() && std::ranges::all_of(words, anywhere) ? WordsAnywhere : NoMatch;
}

} // namespace

Palette::Palette(QList<PaletteEntry> entries, QWidget *window)
    : QWidget(window),
      m_entries(std::move(entries)),
      m_search(named(new QLineEdit, Tr::tr("Search servers, tools and actions"))),
      m_list(named(new QListWidget, Tr::tr("Matches"))),
      m_formerFocus(window->focusWidget())
{
    m_search->setPlaceholderText(m_search->accessibleName());
    m_search->setFrame(false);
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setItemDelegate(new PaletteDelegate(this));
    m_box = widgetOf(column(
        {padded(row({new IconLabel("search"), m_search}), 14, space::s), divider(), padded(column({m_list}), 6)}, 0));
    m_box->setFixedWidth(560);
    m_box->setAttribute(Qt::WA_NoMousePropagation);
    setLayout(column({Gap{96}, row({Stretch{}, m_box, Stretch{}}), Stretch{}}));

    m_search->installEventFilter(this);
    m_box->installEventFilter(this);
    window->installEventFilter(this);
    connect(m_search, &QLineEdit::textChanged, this, &Palette::filter);
    connect(m_search, &QLineEdit::returnPressed, this, [this] {
        if (!m_shown.isEmpty())
            finish(m_list->currentRow());
    });
    connect(m_list, &QListWidget::clicked, this, [this](const QModelIndex &index) { finish(index.row()); });
    filter({});
    resize(window->size());
    show();
    m_search->setFocus();
}

bool Palette::eventFilter(QObject *watched, QEvent *event)
{
    if (watched != m_search) {
        // The box's shadow lies outside the box.
        if (event->type() == QEvent::Resize) {
            resize(parentWidget()->size());
            update();
        }
        return false;
    }
    // No shortcut acts on the page underneath.
    if (event->type() == QEvent::ShortcutOverride)
        event->accept();
    if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent *>(event)->key() == Qt::Key_Escape) {
        finish(-1);
        return true;
    }
    return steerList(*m_list, *event);
}

void Palette::mousePressEvent(QMouseEvent * /*event*/)
{
    finish(-1);
}

void Palette::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), QColor(0, 0, 0, isDark() ? 110 : 40));
    paintFloating(painter, m_box->geometry().adjusted(-1, -1, 1, 1));
}

void Palette::filter(const QString &text)
{
    const QStringList words = text.split(' ', Qt::SkipEmptyParts);
    std::array<QList<qsizetype>, NoMatch + 1> ranks;
    for (qsizetype index = 0; index < m_entries.size(); ++index)
        ranks.at(paletteMatch(m_entries.at(index), text, words)).append(index);
    m_shown = ranks[WholeTitle] + ranks[StartOfTitle] + ranks[WordsInTitle] + ranks[WordsAnywhere];
    m_shown.resize(qMin(m_shown.size(), mostPaletteRows));

    m_list->clear();
    for (const qsizetype index : std::as_const(m_shown)) {
        const PaletteEntry &entry = m_entries.at(index);
        (new QListWidgetItem(entry.icon, entry.title, m_list))->setData(Qt::AccessibleDescriptionRole, entry.detail);
    }
    if (m_shown.isEmpty())
        (new QListWidgetItem(Tr::tr("Nothing matches"), m_list))->setFlags({});
    else
        m_list->setCurrentRow(0);
    m_list->setFixedHeight(qMin(m_list->count(), 10) * paletteRowHeight);
}

void Palette::finish(int row)
{
    hide();
    deleteLater();
    if (m_formerFocus)
        m_formerFocus->setFocus();
    if (row >= 0 && row < m_shown.size())
        m_entries.at(m_shown.at(row)).run();
}

} // namespace mcpdesk::ui
