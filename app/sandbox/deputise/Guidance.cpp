#include "app/sandbox/deputise/Guidance.h"

#include "app/sandbox/deputise/Toolbox.h"

namespace mcpdesk::sandbox::deputise::guidance {
namespace {

Value resourceListing(const Value &entry)
{
    const Value address =
        Value::object({{"uri", "deputise://docs/" + entry["name"].toString()}, {"mimeType", "text/markdown"}});
    return merged(address, entry);
}

} // namespace

Value listResources(const Value &catalog, const Call &)
{
    Value resources;
    for (const Value &entry : catalog["resources"].items())
        resources.append(resourceListing(entry));
    return Value::object({{"resources", resources}});
}

Value readResource(const Value &catalog, const Call &call)
{
    for (const Value &entry : catalog["resources"].items()) {
        Value content = picked(resourceListing(entry), {"uri", "mimeType"});
        if (!json::equivalent(content["uri"], call.params["uri"]))
            continue;
        content.set("text", resourceText("deputise/docs/" + entry["name"].toString() + ".md"));
        return Value::object({{"contents", Value::array({content})}});
    }
    throw RpcError(call.modern ? RpcError::InvalidParams : RpcError::UnknownResource, "There is no such resource.");
}

Value listPrompts(const Value &catalog, const Call &call)
{
    Value prompts = Value::array();
    for (const Value &entry : catalog["prompts"].items()) {
        if (allows(call.grant, entry))
            prompts.append(picked(entry, {"name", "title", "description", "arguments"}));
    }
    return Value::object({{"prompts", prompts}});
}

Value getPrompt(const Value &catalog, const Call &call)
{
    Table prompts(catalog["prompts"]);
    const Value *entry = prompts.find({{"name", call.params["name"]}});
    if (!entry || !allows(call.grant, *entry))
        throw RpcError(RpcError::InvalidParams, "There is no such prompt under the scopes that were granted.");
    QString text = (*entry)["text"].toString();
    for (const Value &argument : (*entry)["arguments"].items()) {
        const QString name = argument["name"].toString();
        const Value &given = call.params["arguments"][name];
        if (given.isString())
            text += "\n\n" + argument["description"].toString() + '\n' + given.toString();
        else if (argument["required"].isTrue())
            throw RpcError(RpcError::InvalidParams, "This prompt needs the argument " + name + '.');
    }
    const Value message =
        Value::object({{"role", "user"}, {"content", Value::object({{"type", "text"}, {"text", text}})}});
    return Value::object({{"description", (*entry)["description"]}, {"messages", Value::array({message})}});
}

} // namespace mcpdesk::sandbox::deputise::guidance
