# How every library and program of the project is built.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Qt needs -fPIC, under which GCC inlines only what is hidden.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_GLOBAL_AUTOGEN_TARGET ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD AND LINUX)
    add_link_options(-fuse-ld=mold -Wl,--as-needed)
endif()

add_library(mcpdesk_settings INTERFACE)
target_include_directories(mcpdesk_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(mcpdesk_settings INTERFACE MCPDESK_VERSION="${PROJECT_VERSION}" QT_NO_FOREACH)
target_link_libraries(mcpdesk_settings INTERFACE Qt6::Core tl::expected)
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.5)
    # What a later Qt deprecates has no replacement in 6.4, which must still build.
    target_compile_definitions(mcpdesk_settings INTERFACE QT_WARN_DEPRECATED_UP_TO=0x060400)
endif()
if(NOT MSVC)
    # Designated initializers leave fields at their defaults on purpose.
    target_compile_options(mcpdesk_settings INTERFACE
        -fPIC -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${MCPDESK_WERROR}>:-Werror>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # When optimizing, GCC reports the unwinding of `condition ? f({...}) : g({...})`, where nothing is wrong.
    target_compile_options(mcpdesk_settings INTERFACE -Wno-maybe-uninitialized)
endif()

function(mcpdesk_precompiled name library)
    set(stub ${PROJECT_BINARY_DIR}/${name}.cpp)
    file(CONFIGURE OUTPUT ${stub} CONTENT "")
    add_library(${name} OBJECT ${stub})
    set_target_properties(${name} PROPERTIES AUTOMOC OFF UNITY_BUILD OFF)
    target_link_libraries(${name} PRIVATE mcpdesk_settings ${library})
    target_precompile_headers(${name} PRIVATE <QtCore> <tl/expected.hpp> <deque> <ranges> <set> <span> ${ARGN})
endfunction()
mcpdesk_precompiled(mcpdesk_pch_core Qt6::Core)
mcpdesk_precompiled(mcpdesk_pch_widgets Qt6::Widgets <QtWidgets>)

# Gives `target` the sources of the current folder and below, except each main.cpp.
# Of XPosix.cpp and XWindows.cpp it takes this platform's.
function(mcpdesk_folder_sources target)
    cmake_parse_arguments(arg "WIDGETS" "" "" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$|/node_modules/")
    if(WIN32)
        list(FILTER sources EXCLUDE REGEX "Posix\\.cpp$")
        # The macros of windows.h must not reach the other files of a batch.
        file(GLOB_RECURSE native *Windows.cpp)
        set_property(SOURCE ${native} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
    else()
        list(FILTER sources EXCLUDE REGEX "Windows\\.cpp$")
    endif()
    target_sources(${target} PRIVATE ${sources})
    target_link_libraries(${target} PUBLIC mcpdesk_settings)
    if(arg_WIDGETS)
        target_link_libraries(${target} PUBLIC Qt6::Widgets)
        target_precompile_headers(${target} REUSE_FROM mcpdesk_pch_widgets)
    else()
        target_precompile_headers(${target} REUSE_FROM mcpdesk_pch_core)
    endif()
endfunction()

# mcpdesk_library(name [WIDGETS] [PUBLIC libraries...] [PRIVATE libraries...]) makes mcpdesk_<name>.
function(mcpdesk_library name)
    cmake_parse_arguments(arg "" "" "PUBLIC;PRIVATE" ${ARGN})
    add_library(mcpdesk_${name} STATIC)
    mcpdesk_folder_sources(mcpdesk_${name} ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(mcpdesk_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# An installed program: the current folder's main.cpp over `library`.
function(mcpdesk_program name library)
    add_executable(${name} main.cpp)
    target_link_libraries(${name} PRIVATE ${library})
    # On macOS the programs go into the bundle.
    if(NOT APPLE)
        install(TARGETS ${name})
    endif()
endfunction()
