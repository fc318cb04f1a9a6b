// Commits the fault that its argument names, to show that the sanitizers' reports reach a test.

#include <climits>
#include <cstdlib>
#include <string_view>

int main(int argc, char **argv)
{
    const std::string_view fault = argv[1];
    if (fault == "overflow")
        return INT_MAX - 1 + argc;
    int *number = nullptr;
    for (int count = 0; count < 100; ++count)
        number = new int(count);
    if (fault == "leak")
        std::_Exit(0);
    delete number;
    return *number;
}
