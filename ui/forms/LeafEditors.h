#pragma once

#include "ui/forms/FieldEditor.h"

// The editors of fields that have no fields of their own.
namespace mcpdesk::ui {

/// One line, read by the field's typing rules, with its choices and earlier values on offer.
FieldEditor *lineEditor(const EditorSetup &setup);
/// Several lines, read by the same rules.
FieldEditor *areaEditor(const EditorSetup &setup);
/// Any value, as JSON text.
FieldEditor *jsonFieldEditor(const EditorSetup &setup);
/// Only names the size and start of a value that is too large to edit.
FieldEditor *oversizeEditor(const EditorSetup &setup);
/// A drop-down list of a few choices.
FieldEditor *choiceEditor(const EditorSetup &setup);

} // namespace mcpdesk::ui
