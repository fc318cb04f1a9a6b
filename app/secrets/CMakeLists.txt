mcpdesk_library(secrets PUBLIC mcpdesk_json PRIVATE qt6keychain)
if(UNIX AND NOT APPLE)
    # QtKeychain needs it there too.
    find_package(Qt6 REQUIRED COMPONENTS DBus)
    target_link_libraries(mcpdesk_secrets PRIVATE Qt6::DBus)
endif()
