#include "tests/harness/Test.h"

#include <QCoreApplication>

int main(int argc, char **argv)
{
    const QCoreApplication application(argc, argv);
    return mcpdesk::test::run(QCoreApplication::arguments());
}
