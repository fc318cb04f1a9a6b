#pragma once

#include "app/store/Server.h"

#include <QWidget>

class QBoxLayout;
class QCheckBox;
class QLineEdit;

namespace mcpdesk::ui {

/// Edits headers or environment variables: a name, a value, and whether that is kept in the keychain.
class PairsEditor : public QWidget {
    Q_OBJECT

public:
    struct Wording {
        QString name; ///< "Header name"
        QString value;
        QString add;
    };

    PairsEditor(Wording wording, const QList<store::Setting> &settings);

    /// Without the rows that are left empty.
    QList<store::Setting> settings() const;

private:
    struct Row {
        QLineEdit *name;
        QLineEdit *value;
        QCheckBox *secret;
    };

    void addRow(const store::Setting &setting);

    Wording m_wording;
    QBoxLayout *m_layout;
    QList<Row> m_rows;
};

} // namespace mcpdesk::ui
