#pragma once

#include "app/schema/Schema.h"

#include <QWidget>
#include <functional>
#include <memory>

namespace mcpdesk::ui {

/// A value seen earlier, offered in a field.
struct Suggestion {
    json::Value value;
    QString label;
};

/// Edits one JSON value by its schema, as fields or as JSON text. It scrolls by itself and has no tabs or
/// buttons of its own: its page switches the view. A field's editor has the field's path as its object name.
class Form : public QWidget {
    Q_OBJECT

public:
    enum class View { Fields, Json };
    /// Asked when a field gets the focus, with its path; the last key in the path is the field's name.
    using SuggestionProvider = std::function<std::vector<Suggestion>(const json::Path &field)>;

    explicit Form(QWidget *parent = nullptr);
    ~Form() override;

    /// Starts afresh: required fields hold their defaults, and all else is omitted. A large schema is
    /// compiled in the background, while the form is empty and disabled; a small one calls `then` at once.
    void setSchema(const json::Value &source, std::function<void()> then = [] {});
    bool isReady() const;
    const schema::Schema &schema() const;

    /// What would be sent. While the JSON view holds text that is not JSON, the last value that was.
    json::Value value() const;
    /// Shows exactly `value`, whether valid or not; Missing starts afresh.
    void setValue(const json::Value &value);
    /// Sets one field and shows it; Missing omits it. Fails where the path cannot be reached.
    Result<> setField(const json::Path &path, const json::Value &value);
    /// Like setField(), and marks the field as generated until the user changes it.
    Result<> setGenerated(const json::Path &path, const json::Value &value);
    /// The fields that still hold a generated value.
    QList<json::Path> generatedFields() const;

    /// Fails while text that should be JSON is not: nothing may be sent then, not even unvalidated.
    Result<> readable() const;
    /// That text, or nothing while it is JSON.
    QString unfinishedJson() const;
    /// Goes to the JSON view, and puts such text back.
    void resumeJson(const QString &text);
    /// Shows each problem beside its field and moves to the first. Text that is not JSON is a problem too.
    /// It runs in the background where the value or the schema is large. `done` is not called if the value changes
    /// meanwhile, if another check is asked for, or while the schema is being compiled.
    void validate(std::function<void(const schema::Report &)> done);
    void ifValid(std::function<void()> then);
    /// Shows problems found elsewhere, such as by the server, each until its field changes.
    void showProblems(const std::vector<schema::Problem> &problems);

    View view() const;
    /// Stays where it is, and says why, while text that should be JSON is not.
    void setView(View view);

    void setSuggestionProvider(SuggestionProvider provider);
    /// Gives the focus to a field, or to the first one for an empty path.
    void focusField(const json::Path &path = {});
    /// The text and number fields now shown, for a "send to field" menu.
    QList<json::Path> inputFields() const;

signals:
    /// The user changed the value, or setField() or setGenerated() did.
    void changed();

private:
    void showValue(const json::Value &value, bool anew);
    void takeEdit(const json::Value &value);
    void checkInPassing();
    schema::Report takeVerdict(const schema::Report &checked);
    void reveal(const std::vector<schema::Problem> &problems);

    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace mcpdesk::ui
