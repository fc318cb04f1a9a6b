#include "app/desk/Skills.h"

namespace mcpdesk::desk {
namespace {

void readSkillFiles(Session &session, const mcp::Skill &skill, QStringList files, json::Value loaded, QObject *context,
                    Callback<json::Value> done)
{
    const QString file = files.takeFirst();
    const auto take = [=, &session](const Result<mcp::Reply> &reply) mutable {
        if (!reply)
            return done(fail(reply.error()));
        if (Result<> verified = skill.verify(file, reply->result["contents"]); !verified) {
            verified.error().exchange = reply->exchange;
            return done(fail(verified.error()));
        }
        loaded.append(reply->result["contents"].at(0));
        if (files.isEmpty())
            done(loaded);
        else
            readSkillFiles(session, skill, files, loaded, context, done);
    };
    session.readResource(file, context, take, Session::Freshness::Reload);
}

} // namespace

void listSkills(Session &session, QObject *context, Callback<QList<mcp::Skill>> done)
{
    session.open(context, [=, &session](const Result<> &opened) {
        if (!opened || !mcp::offersSkills(session.info()))
            return done(opened.map([] { return QList<mcp::Skill>(); }));
        session.list(mcp::ListKind::Skills, context, [done](const Result<mcp::Listing> &listing) {
            done(listing.map([](const mcp::Listing &found) {
                QList<mcp::Skill> skills;
                for (const json::Value &entry : found.entries.items())
                    skills.append({entry});
                return skills;
            }));
        });
    });
}

void findSkill(Session &session, const QString &nameOrUri, QObject *context, Callback<mcp::Skill> done)
{
    listSkills(session, context, [=, &session](Result<QList<mcp::Skill>> skills) {
        if (!skills)
            return done(fail(skills.error()));
        skills->removeIf(
            [&](const mcp::Skill &skill) { return skill.name() != nameOrUri && skill.uri() != nameOrUri; });
        if (skills->size() == 1)
            return done(skills->first());
        if (!nameOrUri.contains(u':') || !mcp::offersSkills(session.info())) {
            return done(fail(Error::Kind::Usage, Step::Input,
                             Tr::tr("The server lists %n skills named “%1”.", nullptr, skills->size()).arg(nameOrUri),
                             Tr::tr("List its skills, and give the URI of one.")));
        }
        session.request({.method = "skills/get", .params = json::Value::object({{"uri", nameOrUri}})}, context,
                        [done](const Result<mcp::Reply> &reply) {
                            done(reply.map([](const mcp::Reply &found) { return mcp::Skill{found.result["skill"]}; }));
                        });
    });
}

void loadSkill(Session &session, const mcp::Skill &skill, QObject *context, Callback<json::Value> done)
{
    const QStringList files = skill.files();
    if (files.size() > mcp::maxSkillFiles) {
        return deliver(context, done,
                       fail(Error::Kind::Protocol, Step::Call,
                            Tr::tr("The skill has more than %n files.", nullptr, mcp::maxSkillFiles),
                            Tr::tr("Read the files that you need as resources.")));
    }
    readSkillFiles(session, skill, files, json::Value::array(), context, std::move(done));
}

} // namespace mcpdesk::desk
