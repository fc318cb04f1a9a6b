#include "ui/forms/SuggestionList.h"

#include "app/base/Async.h"
#include "app/json/Preview.h"
#include "ui/viewers/LatestJob.h"
#include "ui/widgets/Controls.h"

#include <QAbstractProxyModel>
#include <QCompleter>
#include <QKeyEvent>
#include <QListView>
#include <QStringListModel>

namespace mcpdesk::ui {
namespace {

struct Listed {
    std::vector<Suggestion> entries;
    QStringList lines;
    QHash<QString, QString> labels;
};

} // namespace

QString choiceText(const json::Value &value, const QString &label)
{
    constexpr qsizetype longest = 200;
    // A string that reads like other JSON keeps its quotes.
    const QString plain = json::plainPreview(value, longest);
    const bool isAmbiguous =
        value.isString() && (plain.trimmed().isEmpty() || plain == u"true" || plain == u"false" || plain == u"null");
    const QString text = isAmbiguous ? json::preview(value, longest) : plain;
    return label.isEmpty() || label == text ? text : QString("%1  ·  %2").arg(label.left(longest).simplified(), text);
}

SuggestionList::SuggestionList(QLineEdit *edit, std::function<std::vector<Suggestion>()> source)
    : QObject(edit), m_edit(edit), m_source(std::move(source))
{
    edit->installEventFilter(this);
    connect(edit, &QLineEdit::textEdited, this, &SuggestionList::show);
}

bool SuggestionList::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if (event->type() == QEvent::FocusIn) {
        const Qt::FocusReason reason = static_cast<QFocusEvent *>(event)->reason();
        if (reason != Qt::PopupFocusReason)
            load();
        if (reason == Qt::TabFocusReason && m_edit->text().isEmpty())
            later(this, [this] { open(); });
    } else if (event->type() == QEvent::MouseButtonRelease && m_edit->text().isEmpty()) {
        open();
    } else if (event->type() == QEvent::KeyPress && m_completer && (!m_isListed || !m_entries.empty())) {
        const auto *key = static_cast<QKeyEvent *>(event);
        if (key->key() == Qt::Key_Down && !(key->modifiers() & Qt::AltModifier)) {
            open();
            return true;
        }
    }
    return false;
}

void SuggestionList::load()
{
    constexpr qsizetype workPerEntry = 100;
    m_isListed = false;
    m_awaitedFilter.reset();
    std::vector<Suggestion> entries = m_source();
    if (entries.empty() && !m_completer)
        return;
    if (!m_completer)
        makeCompleter();
    const qsizetype size = std::ssize(entries) * workPerEntry;
    const auto list = [entries = std::make_shared<const std::vector<Suggestion>>(std::move(entries))] {
        Listed listed{.entries = *entries};
        for (const Suggestion &entry : *entries) {
            listed.lines += choiceText(entry.value, entry.label);
            listed.labels.insert(json::plainText(entry.value), entry.label);
        }
        return listed;
    };
    m_listing->run(size, list, [this](Listed listed) {
        m_entries = std::move(listed.entries);
        m_labels = std::move(listed.labels);
        m_model->setStringList(listed.lines);
        m_isListed = true;
        if (const std::optional<QString> filter = std::exchange(m_awaitedFilter, {}))
            show(*filter);
    });
}

void SuggestionList::makeCompleter()
{
    m_listing = new LatestJob(this);
    m_model = new QStringListModel(this);
    m_completer = new QCompleter(m_model, this);
    m_completer->setWidget(m_edit);
    m_completer->setFilterMode(Qt::MatchContains);
    m_completer->setCaseSensitivity(Qt::CaseInsensitive);
    m_completer->setMaxVisibleItems(10);
    named(static_cast<QListView *>(m_completer->popup()), Tr::tr("Suggestions"))->setUniformItemSizes(true);
    connect(m_completer, qOverload<const QModelIndex &>(&QCompleter::activated), this,
            [this](const QModelIndex &index) {
                const QModelIndex entry =
                    static_cast<QAbstractProxyModel *>(m_completer->completionModel())->mapToSource(index);
                if (entry.isValid())
                    emit picked(json::Value(m_entries.at(entry.row()).value));
            });
}

void SuggestionList::show(const QString &filter)
{
    if (!m_isListed)
        m_awaitedFilter = filter;
    if (!m_isListed || m_entries.empty() || !m_edit->hasFocus() || !m_edit->isVisible())
        return;
    m_completer->setCompletionPrefix(filter);
    // A list that only repeats what is typed would swallow the next shortcut.
    if (m_completer->completionCount() == 1 && m_labels.contains(filter))
        m_completer->popup()->hide();
    else
        m_completer->complete();
}

} // namespace mcpdesk::ui
