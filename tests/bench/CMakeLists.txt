add_subdirectory(wide-window EXCLUDE_FROM_ALL)
