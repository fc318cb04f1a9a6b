# Each folder links only to those before it.
foreach(folder theme widgets viewers forms pages shell)
    add_subdirectory(${folder})
endforeach()
mcpdesk_program(mcpdesk mcpdesk_shell)
