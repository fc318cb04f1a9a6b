#include "tests/conformance/driver/Driver.h"

using namespace mcpdesk;

int main(int argc, char **argv)
{
    const QCoreApplication application(argc, argv);
    if (argc < 2) {
        qCritical("Usage: conformance client --command mcpdesk-conformance --scenario NAME");
        return 2;
    }
    conformance::Driver driver({.name = qEnvironmentVariable("MCP_CONFORMANCE_SCENARIO"),
                                .url = QUrl(QCoreApplication::arguments().last()),
                                .protocolVersion = qEnvironmentVariable("MCP_CONFORMANCE_PROTOCOL_VERSION"),
                                .context = json::parse(qgetenv("MCP_CONFORMANCE_CONTEXT")).value_or(json::Value())});
    return QCoreApplication::exec();
}
