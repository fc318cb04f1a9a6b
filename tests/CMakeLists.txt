find_package(Qt6 REQUIRED COMPONENTS Test)

if(MCPDESK_SANITIZE)
    set(sanitizer_reports ${PROJECT_BINARY_DIR}/reports)
    set(sanitizer_wrapper ${CMAKE_CURRENT_SOURCE_DIR}/sanitizers/with-reports ${sanitizer_reports})
endif()

# mcpdesk_add_test(name [KEYRING] COMMAND words...) is the one way to add a ctest test, so that each runs isolated.
# KEYRING gives it a private, unlocked Secret Service. To give it a variable, begin the words with `env NAME=VALUE`.
# In a folder that sets test_configurations, ctest sees the tests only when its -C names one of those.
function(mcpdesk_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "KEYRING" "" "COMMAND")
    set(wrappers ${PROJECT_SOURCE_DIR}/tests/harness/isolated ${sanitizer_wrapper})
    if(arg_KEYRING)
        list(APPEND wrappers ${PROJECT_SOURCE_DIR}/tests/harness/with-keyring)
    endif()
    add_test(NAME ${name} COMMAND ${wrappers} ${arg_COMMAND} CONFIGURATIONS ${test_configurations})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endfunction()

# mcpdesk_tests(name [WIDGETS] [KEYRING] LINK libraries... [NEEDS programs...]) builds the current folder into
# test-<name>. Each XTest.cpp holds the class XTest and becomes the ctest test <name>/XTest.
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
        set(keyring KEYRING)
    endif()

    file(GLOB_RECURSE files CONFIGURE_DEPENDS *Test.cpp)
    foreach(file IN LISTS files)
        cmake_path(GET file STEM class)
        mcpdesk_add_test(${name}/${class} ${keyring} COMMAND $<TARGET_FILE:test-${name}> ${class})
    endforeach()
endfunction()

add_subdirectory(harness)
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX "/harness/CMakeLists.txt$")
foreach(folder IN LISTS folders)
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
