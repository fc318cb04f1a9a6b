#pragma once

#include "app/json/Value.h"

#include <QDateTime>

namespace mcpdesk::diagnose {

/// The more severe comes later.
enum class Health { Skipped, Pass, Warning, Failure };

/// One thing that is wrong with a server.
struct Finding {
    Health health = Health::Failure;
    QString id; ///< A stable name, such as "issuer-mismatch".
    QString cause;
    QString rule; ///< What is required, and by which document.
    QString fix;
    ExchangeId exchange = 0;
};

/// What the doctor found at one step.
struct Check {
    Step step = Step::Input;
    Health health = Health::Skipped;
    QString detail; ///< What was seen, or why the step was skipped.
    QString rule;   ///< What the step is held to.
    qint64 durationMs = 0;
    ExchangeId exchange = 0;
    QList<Finding> findings;

    /// "URL", "Resource metadata".
    QString title() const;
    /// The first finding's cause, else the detail.
    QString headline() const { return findings.isEmpty() ? detail : findings.first().cause; }
};

/// One way in which an assistant differs, and what comes of it here.
struct Prospect {
    Health health = Health::Pass;
    bool tried = false; ///< Sent to the server, and not only deduced from what the server says.
    QString text;
    QString source;
};

/// Whether one assistant will work with the server.
struct AssistantVerdict {
    QString id;
    QString title;
    /// Skipped where too little is known of the server.
    Health health = Health::Skipped;
    QList<Prospect> prospects; ///< The most severe first.

    /// "works", "has limits", "fails" or "unknown", as a user reads it.
    QString outlook() const;
    /// "tried", "partly tried" or "predicted": of the prospects that decide the outlook.
    QString basis() const;
};

struct Diagnosis {
    QString server;
    QString address;
    QString assistant; ///< The title of the preset that was imitated.
    QDateTime started;
    QList<Check> checks;
    QList<AssistantVerdict> assistants;

    Health health() const;
    /// One sentence: the first failure with its step, or how far all was well.
    QString summary() const;
};

/// "skipped", "pass", "warning" or "failure".
QString keyword(Health health);
/// "tried" or "predicted", as a user reads it.
QString basisOf(const Prospect &prospect);
json::Value toJson(const Diagnosis &diagnosis);
Diagnosis readDiagnosis(const json::Value &document);
QString toMarkdown(const Diagnosis &diagnosis);

} // namespace mcpdesk::diagnose
