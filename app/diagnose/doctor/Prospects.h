#pragma once

#include "app/diagnose/doctor/Visit.h"

namespace mcpdesk::diagnose {

/// The scopes and the resource that the assistant would ask this server for.
QStringList scopesOf(const assistants::Preset &assistant, const auth::Discovery &discovery);
QString resourceOf(const assistants::Preset &assistant, const Evidence &evidence);

/// Which assistants will work with the server, and why not the others.
QList<AssistantVerdict> judgeAssistants(const Diagnosis &diagnosis, const Evidence &evidence);

} // namespace mcpdesk::diagnose
