#pragma once

#include "app/json/Value.h"

#include <QSet>

namespace mcpdesk::checks {

/// Stands in a shape for the keys that are data and not a field's name, such as addresses and ids.
inline constexpr char otherKeys[] = "<key>";

/// Turns results into shapes: their field names, with "<string>", "<number>" or "<boolean>" in place of each value.
/// A list keeps one item of each shape, and its count. JSON inside a text block stays JSON.
class Shaper {
public:
    /// The strings and numbers in `arguments` stay as they are in the shapes that are made from now on.
    void keepValuesOf(const json::Value &arguments);
    json::Value shapeOf(const json::Value &result) const { return shapeOf(result, Part::Protocol); }

private:
    /// The protocol's part of a result keeps words such as a block's `type`; the server's data keeps none.
    enum class Part { Protocol, Data };

    json::Value shapeOf(const json::Value &value, Part part) const;
    json::Value shapeOfList(const json::Value &list, Part part) const;
    json::Value shapeOfObject(const json::Value &object, Part part) const;
    json::Value shapeOfProtocolMember(const QString &name, const json::Value &value) const;

    QSet<QString> m_kept;
};

} // namespace mcpdesk::checks
