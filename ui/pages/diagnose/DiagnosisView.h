#pragma once

#include "app/diagnose/doctor/Diagnosis.h"

#include <QWidget>

class QBoxLayout;

namespace mcpdesk::ui {

class IconLabel;
class Label;
class ReportTable;

/// A doctor's report, finished or not: its steps, and which assistants will work.
class DiagnosisView : public QWidget {
    Q_OBJECT

public:
    DiagnosisView();

    void setDiagnosis(const diagnose::Diagnosis &diagnosis);

signals:
    void exchangeRequested(mcpdesk::ExchangeId id);

private:
    void showCheck(qsizetype row);
    void showAssistant(qsizetype row);
    void addExchangeButton(ExchangeId id);

    diagnose::Diagnosis m_diagnosis;
    IconLabel *m_icon;
    Label *m_summary;
    ReportTable *m_steps;
    ReportTable *m_assistants;
    QBoxLayout *m_stepDetails;
    QBoxLayout *m_assistantDetails;
};

} // namespace mcpdesk::ui
