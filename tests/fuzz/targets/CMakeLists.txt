mcpdesk_library(fuzz PUBLIC mcpdesk_diagnose)
if(MCPDESK_FUZZ)
    # Each program then links only what it fuzzes, and libFuzzer has fewer counters to read after each run.
    set_target_properties(mcpdesk_fuzz PROPERTIES UNITY_BUILD OFF)
endif()
