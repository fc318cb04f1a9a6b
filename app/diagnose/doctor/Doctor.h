#pragma once

#include "app/assistants/Preset.h"
#include "app/auth/Prompt.h"
#include "app/checks/catalog/Snapshot.h"
#include "app/diagnose/doctor/Diagnosis.h"
#include "app/store/Server.h"

#include <QObject>

namespace mcpdesk::desk {
class Desk;
}

namespace mcpdesk::diagnose {

class Visit;

struct DoctorOptions {
    /// Registers a client for each assistant, with that assistant's redirect URIs, to see whether it is accepted.
    bool registers = false;
    /// Registers, signs in, refreshes and revokes, all apart from any saved sign-in.
    bool signsIn = false;
    /// Goes on past the faults that a sign-in would ask about. Nothing is remembered.
    bool acceptsProvider = false;
    std::optional<assistants::Preset> assistant;
    /// Replaces net::openInBrowser.
    std::optional<auth::Browser> browser;
};

struct Checkup {
    Diagnosis diagnosis;
    checks::Snapshot catalog; ///< Its tools are Missing unless the doctor got that far.
};

/// Walks the steps from a server's address to its catalog, and calls no tool. Without a trial sign-in it uses the saved
/// one, if there is one. The last checkup of each server is remembered for bundles.
class Doctor : public QObject {
    Q_OBJECT

public:
    /// Starts from the event loop. `server` is as ServerList gives it. `done` fails only where the server's own
    /// settings cannot be used.
    Doctor(desk::Desk &desk, store::Server server, DoctorOptions options, QObject *parent, Callback<Checkup> done);
    ~Doctor() override;

    /// The steps that have ended so far.
    const Diagnosis &diagnosis() const;
    /// Set while a trial sign-in waits for the user.
    std::optional<auth::Prompt> prompt() const;
    /// Skips all that is left but the revocation of a trial sign-in; `done` follows.
    void cancel();

signals:
    /// diagnosis() or prompt() has changed.
    void progressed();

private:
    void runNext();
    void conclude();

    std::unique_ptr<Visit> m_visit;
    Callback<Checkup> m_done;
    size_t m_next = 0;
    bool m_cancelled = false;
};

/// Empty if the server has had none.
void recallCheckup(desk::Desk &desk, const store::Server &server, QObject *context,
                   std::function<void(const Checkup &)> done);

} // namespace mcpdesk::diagnose
