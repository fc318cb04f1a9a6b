#include "ui/pages/tools/SchemaView.h"

#include "app/base/Async.h"
#include "app/schema/Table.h"
#include "ui/theme/Paint.h"
#include "ui/viewers/TextView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QHeaderView>
#include <QTreeView>

namespace mcpdesk::ui {

class FieldTableModel : public QAbstractTableModel {
public:
    enum Column { Name, Type, Required, Rules, Description, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setRows(std::vector<schema::Row> rows)
    {
        beginResetModel();
        m_rows = std::move(rows);
        endResetModel();
    }

    int rowCount(const QModelIndex &parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
    }
    int columnCount(const QModelIndex &parent) const override { return parent.isValid() ? 0 : ColumnCount; }

    QVariant headerData(int section, Qt::Orientation /*orientation*/, int role) const override
    {
        const QStringList titles{Tr::tr("Field"), Tr::tr("Type"), Tr::tr("Required"), Tr::tr("Rules"),
                                 Tr::tr("Description")};
        return role == Qt::DisplayRole ? titles.value(section) : QVariant();
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        switch (role) {
        case Qt::DisplayRole:
            return cell(index).left(300).simplified();
        case Qt::ToolTipRole:
            return plainToolTip(cell(index));
        case Qt::FontRole:
            return font(index.column() == Name ? Font::MonoStrong : Font::Small);
        case Qt::ForegroundRole:
            return color(index.column() == Type ? Color::Accent : index.column() == Rules ? Color::Muted : Color::Text);
        default:
            return {};
        }
    }

private:
    QString cell(const QModelIndex &index) const
    {
        const schema::Row &field = m_rows.at(index.row());
        switch (index.column()) {
        case Name:
            return field.path;
        case Type:
            return field.type;
        case Required:
            return field.required ? Tr::tr("yes") : QString();
        case Rules: {
            QStringList rules{field.constraints};
            if (field.defaultValue.exists())
                rules.append(Tr::tr("default %1").arg(QString::fromUtf8(json::print(field.defaultValue))));
            rules.removeAll(QString());
            return rules.join(", ");
        }
        default:
            return field.description;
        }
    }

    std::vector<schema::Row> m_rows;
};

namespace {
enum SchemaPart { InputPart, OutputPart, DefinitionPart };
}

SchemaView::SchemaView()
    : m_part(new SegmentedTabs(Tr::tr("Schema"), {Tr::tr("Input"), Tr::tr("Output"), Tr::tr("Definition")})),
      m_format(new SegmentedTabs(Tr::tr("Schema format"), {Tr::tr("Fields"), Tr::tr("JSON")})),
      m_model(new FieldTableModel(this)),
      m_table(named(new QTreeView, Tr::tr("Fields"))),
      m_text(new TextView),
      m_views(new QStackedWidget),
      m_states(new StateView(m_views))
{
    m_table->setModel(m_model);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setRootIsDecorated(false);
    m_table->setUniformRowHeights(true);
    m_table->setAlternatingRowColors(true);
    m_table->header()->setResizeContentsPrecision(50);
    m_views->addWidget(m_table);
    m_views->addWidget(m_text);
    setLayout(padded(column({row({m_part, Stretch{}, m_format}), {m_states, 1}}), space::m, space::s));
    connect(m_part, &QTabBar::currentChanged, this, &SchemaView::present);
    connect(m_format, &QTabBar::currentChanged, this, &SchemaView::present);
}

void SchemaView::setTool(const mcp::Tool &tool)
{
    m_tool = tool;
    present();
}

void SchemaView::present()
{
    const int part = m_part->currentIndex();
    const json::Value source = part == InputPart    ? m_tool.inputSchema()
                               : part == OutputPart ? m_tool.outputSchema()
                                                    : m_tool.definition;
    m_reading = std::make_unique<QObject>();
    m_format->setVisible(part != DefinitionPart && source.exists());
    if (!source.exists()) {
        m_states->showEmpty("braces", Tr::tr("No schema"),
                            Tr::tr("The server does not describe this part of the tool."));
        return;
    }
    if (part == DefinitionPart || m_format->currentIndex() == 1) {
        m_text->setJson(source);
        m_views->setCurrentWidget(m_text);
        m_states->showContent();
        return;
    }
    inBackground(
        m_reading.get(), [source] { return schema::table(schema::Schema(source)); },
        [this](std::vector<schema::Row> rows) {
            if (rows.empty())
                m_states->showEmpty("braces", Tr::tr("No fields"), Tr::tr("The schema names no field."));
            else
                m_states->showContent();
            m_model->setRows(std::move(rows));
            m_views->setCurrentWidget(m_table);
            for (int section = 0; section < FieldTableModel::Description; ++section) {
                m_table->resizeColumnToContents(section);
                m_table->setColumnWidth(section, qMin(m_table->columnWidth(section) + space::s, width() / 4));
            }
        });
}

} // namespace mcpdesk::ui
