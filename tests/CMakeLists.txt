find_package(Qt6 REQUIRED COMPONENTS Test)

if(MCPDESK_SANITIZE)
    set(sanitizer_reports ${PROJECT_BINARY_DIR}/reports)
    set(sanitizer_wrapper ${CMAKE_CURRENT_SOURCE_DIR}/sanitizers/with-reports ${sanitizer_reports})
endif()

# mcpdesk_tests(name [WIDGETS] [KEYRING] LINK libraries... [NEEDS programs...]) builds the current folder into
# test-<name>. Each XTest.cpp holds the class XTest and becomes the ctest test <name>/XTest.
# KEYRING gives each test a private, unlocked Secret Service; the others get none, and never the developer's.
function(mcpdesk_tests name)
    cmake_parse_arguments(arg "KEYRING" "" "LINK;NEEDS" ${ARGN})
    add_executable(test-${name})
    mcpdesk_folder_sources(test-${name} ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(test-${name} PRIVATE ${arg_LINK} mcpdesk_harness)
    if("WIDGETS" IN_LIST arg_UNPARSED_ARGUMENTS)
        target_sources(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/harness/widgets/main.cpp)
    else()
        target_sources(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/harness/main.cpp)
    endif()
    if(arg_NEEDS)
        add_dependencies(test-${name} ${arg_NEEDS})
    endif()
    if(arg_KEYRING)
        set(wrapper ${PROJECT_SOURCE_DIR}/tests/harness/with-keyring)
    endif()

    file(GLOB_RECURSE files CONFIGURE_DEPENDS *Test.cpp)
    foreach(file IN LISTS files)
        cmake_path(GET file STEM class)
        add_test(NAME ${name}/${class} COMMAND ${sanitizer_wrapper} ${wrapper} $<TARGET_FILE:test-${name}> ${class})
        set_tests_properties(${name}/${class} PROPERTIES
            TIMEOUT 600
            SKIP_RETURN_CODE 77
            ENVIRONMENT "QT_QPA_PLATFORM=offscreen;DBUS_SESSION_BUS_ADDRESS=disabled:;LC_ALL=C.UTF-8"
            ENVIRONMENT_MODIFICATION "BROWSER=unset:;MCPDESK_HOME=unset:")
    endforeach()
endfunction()

add_subdirectory(harness)
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX "/harness/CMakeLists.txt$")
foreach(folder IN LISTS folders)
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
