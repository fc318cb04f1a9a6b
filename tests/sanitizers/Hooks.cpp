// Linked into every program of the sanitize preset. The options are built in, since a test's children may be
// started without its environment.

#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>

extern "C" {

__attribute__((visibility("default"))) const char *__asan_default_options()
{
    return "log_path='" REPORT_FOLDER "/report':log_exe_name=1:print_cmdline=1:exitcode=86:handle_abort=1:"
           "handle_sigill=1:detect_leaks=1:print_suppressions=0";
}

__attribute__((visibility("default"))) const char *__ubsan_default_options()
{
    return "print_stacktrace=1";
}

[[noreturn]] void __real__Exit(int status);

/// The programs end with std::_Exit, which would skip the leak check.
[[noreturn]] void __wrap__Exit(int status)
{
    __lsan_do_leak_check();
    __real__Exit(status);
}
}
