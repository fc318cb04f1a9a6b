# Tests that are Node.js scripts: they work this build's programs from outside, beside a private keyring. Linux only.

# mcpdesk_script_test(name script [arguments...])
function(mcpdesk_script_test name script)
    if(NOT LINUX)
        return()
    endif()
    cmake_path(ABSOLUTE_PATH script)
    mcpdesk_add_test(${name} KEYRING COMMAND
        env MCPDESK_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR}/tests/node_modules/.bin/node
        --test-force-exit ${script} ${ARGN})
endfunction()

# Each XTest.mjs of the current folder becomes the ctest test <folder>/XTest.
function(mcpdesk_script_tests folder)
    file(GLOB scripts CONFIGURE_DEPENDS *Test.mjs)
    foreach(script IN LISTS scripts)
        cmake_path(GET script STEM name)
        mcpdesk_script_test(${folder}/${name} ${script})
    endforeach()
endfunction()
