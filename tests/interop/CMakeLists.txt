# These need what `./dev interop` installs, so a plain ctest leaves them out.
set(test_configurations interop)
add_subdirectory(stories)
