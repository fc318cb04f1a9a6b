foreach(folder viewers forms pages/docks pages/connections pages/diagnose shell)
    add_subdirectory(${folder})
endforeach()
