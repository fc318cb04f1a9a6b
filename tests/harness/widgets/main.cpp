#include "tests/harness/Test.h"

#include <QApplication>

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    return mcpdesk::test::run(QApplication::arguments());
}
