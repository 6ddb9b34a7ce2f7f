# No installed file names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Callers allocate the option structs, so a minor version that adds an option breaks the ABI.
set_target_properties(cofi_shared PROPERTIES EXPORT_NAME cofi VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
write_basic_package_version_file(cofi-config-version.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS cofi)
install(TARGETS cofi_shared EXPORT cofi-config INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/cofi TYPE INCLUDE)

install(EXPORT cofi-config NAMESPACE cofi:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cofi)
install(FILES ${PROJECT_BINARY_DIR}/cofi-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cofi)

file(RELATIVE_PATH headers_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/cofi.pc.in cofi.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/cofi.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY docs/ TYPE DOC FILES_MATCHING PATTERN *.md PATTERN *.svg)
install(FILES tools/completion.bash RENAME cofi
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# The manual is made by running the program.
add_custom_target(cofi_manual ALL)
if(NOT CMAKE_CROSSCOMPILING)
    set(manual_script ${PROJECT_SOURCE_DIR}/tools/manual.sh)
    add_custom_command(OUTPUT cofi.1 COMMAND ${manual_script} $<TARGET_FILE:cofi> cofi.1
                       DEPENDS cofi ${manual_script} tools/manual.awk VERBATIM)
    target_sources(cofi_manual PRIVATE cofi.1)
    install(FILES ${PROJECT_BINARY_DIR}/cofi.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
