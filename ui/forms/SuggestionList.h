#pragma once

#include "ui/forms/Form.h"

class QCompleter;
class QLineEdit;
class QStringListModel;

namespace mcpdesk::ui {

class LatestJob;

/// A searchable list under a line edit. It opens on a click, on Down and while typing.
class SuggestionList : public QObject {
    Q_OBJECT

public:
    /// `source` is asked each time `edit` gets the focus.
    SuggestionList(QLineEdit *edit, std::function<std::vector<Suggestion>()> source);

    /// Shows all entries, whatever is typed.
    void open() { show({}); }
    /// The label that was offered with the value that `text` spells.
    QString labelOf(const QString &text) const { return m_labels.value(text); }

signals:
    void picked(const mcpdesk::json::Value &value);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void load();
    void makeCompleter();
    void show(const QString &filter);

    QLineEdit *m_edit;
    std::function<std::vector<Suggestion>()> m_source;
    std::vector<Suggestion> m_entries;
    QHash<QString, QString> m_labels;
    LatestJob *m_listing = nullptr;
    bool m_isListed = false;
    std::optional<QString> m_awaitedFilter; ///< What show() was asked for before the list was ready.
    QCompleter *m_completer = nullptr;
    QStringListModel *m_model = nullptr;
};

/// A value with its label, on one line.
QString choiceText(const json::Value &value, const QString &label);

} // namespace mcpdesk::ui
