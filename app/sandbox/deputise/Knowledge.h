#pragma once

#include "app/sandbox/deputise/Store.h"

namespace mcpdesk::sandbox::deputise {

constexpr int maxTopics = 15;
constexpr int maxFacts = 50;
constexpr int maxPinnedFacts = 5;
constexpr int maxFactLength = 2000;
constexpr int maxNotes = 30;

/// The whole set of an assistant's topics as `given` would make it. Nothing is stored.
std::vector<Value> plannedTopics(const Store &store, const Value &agentId, const Value &given);
/// Likewise for its facts.
std::vector<Value> plannedFacts(const Store &store, const Value &agentId, const Value &given);
/// The assistant's own instructions and those of its topics share one limit.
void checkInstructionLimit(const Store &store, const Value &agent, const std::vector<Value> &topics);
void replaceRows(Table &table, const Value &agentId, const std::vector<Value> &rows);

/// Appends to the fact with this label, or adds it; returns the label under which it is kept.
Value learnFact(Store &store, const Value &agentId, const Value &fact);
/// Adds a note to a share, which is any record with agentId and recipientId.
Value addNote(Store &store, const Value &share, const Value &content, const char *source);

} // namespace mcpdesk::sandbox::deputise
