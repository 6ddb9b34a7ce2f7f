# matio is loaded at run time, so `library` needs its header and its versioned name, and no link.
function(cofi_use_matio library)
    find_path(Matio_INCLUDE_DIR matio.h REQUIRED)
    find_library(Matio_LIBRARY matio REQUIRED)
    get_filename_component(versioned ${Matio_LIBRARY} REALPATH)
    string(REGEX MATCH "libmatio\\.so(\\.[0-9]+)?" name ${versioned})
    target_include_directories(${library} SYSTEM PRIVATE ${Matio_INCLUDE_DIR})
    target_compile_definitions(${library} PRIVATE COFI_MATIO_LIBRARY="${name}")
endfunction()
