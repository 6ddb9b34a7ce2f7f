# Builds the module that `library` loads under a launcher, where there is Open MPI. The module lies
# beside the shared library, both in the build tree and once installed, and nothing links to it.
include(GNUInstallDirs)

function(cofi_add_mpi library)
    file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(SOURCE src/train/mpi/launch.c APPEND PROPERTY
                 COMPILE_DEFINITIONS COFI_LIBRARIES_FROM_PROGRAMS="${libraries}")

    if(COFI_MPI)
        pkg_check_modules(OpenMPI QUIET IMPORTED_TARGET ompi-c>=4)
    endif()
    if(NOT COFI_MPI OR NOT OpenMPI_FOUND)
        message(STATUS "Building without MPI")
        return()
    endif()

    add_library(cofi_mpi MODULE src/train/mpi/module.c)
    target_include_directories(cofi_mpi PRIVATE include src)
    target_compile_definitions(cofi_mpi PRIVATE SANITIZED=$<BOOL:${COFI_SANITIZE}>)
    target_link_libraries(cofi_mpi PRIVATE PkgConfig::OpenMPI)
    set_target_properties(cofi_mpi PROPERTIES OUTPUT_NAME cofi-mpi INSTALL_RPATH_USE_LINK_PATH ON)
    add_dependencies(${library} cofi_mpi)
    install(TARGETS cofi_mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT mpi)
endfunction()
