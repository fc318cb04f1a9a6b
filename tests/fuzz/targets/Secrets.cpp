#include "app/secrets/Redactor.h"
#include "app/secrets/detector/Detector.h"
#include "tests/fuzz/targets/Target.h"

namespace mcpdesk::fuzz {
namespace {

void checkMasking(const QByteArray &text)
{
    qsizetype done = -1;
    for (const secrets::Span &span : secrets::findRecognisedSecrets({text.constData(), size_t(text.size())})) {
        require(done < span.begin && span.begin < span.end && span.end <= text.size(), "spans are in order, and apart");
        done = span.end;
    }
    const QByteArray masked = secrets::Redactor().redact(text);
    require(done >= 0 || masked == text, "text without a secret keeps its bytes");
    if (const Result<json::Value> before = json::parse(text)) {
        const Result<json::Value> after = json::parse(masked);
        require(after && after->size() == before->size(), "JSON stays JSON, of the same shape");
    }
}

void runSecrets(const QByteArray &input)
{
    checkMasking(input);
    checkMasking(json::print(json::Value::array({textOf(input), 1, textOf(input)})));
}

} // namespace

const Target secretsTarget{runSecrets};

} // namespace mcpdesk::fuzz
