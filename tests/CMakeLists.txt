if(COFI_FUZZ)
    foreach(target store model ratings)
        add_executable(fuzz_${target} fuzz/${target}.c fuzz/unpack.c)
        target_include_directories(fuzz_${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
        target_link_libraries(fuzz_${target} PRIVATE cofi_static -fsanitize=fuzzer)
    endforeach()
    return()
endif()

pkg_check_modules(Criterion IMPORTED_TARGET criterion)
find_library(GraphBLAS_LIBRARY graphblas)
if(NOT Criterion_FOUND OR NOT GraphBLAS_LIBRARY)
    message(STATUS "Building without the tests, which need Criterion and GraphBLAS")
    return()
endif()

# The real program, with calls that can be made to fail, to kill it, or to be logged.
add_executable(cofi-faulty support/faults.c $<TARGET_OBJECTS:cofi_program>)
target_link_libraries(cofi-faulty PRIVATE cofi_static)
foreach(call pread write pwrite fsync renameat linkat unlinkat posix_fallocate calloc realloc mmap mremap
             cs_di_compress cs_di_transpose ZSTD_createCCtx ZSTD_createDCtx)
    target_link_options(cofi-faulty PRIVATE LINKER:--wrap=${call})
endforeach()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.c)
list(FILTER test_sources EXCLUDE REGEX "/tests/(fuzz/.*|support/faults\\.c)$")
add_executable(cofi-tests ${test_sources})
add_dependencies(cofi-tests cofi cofi-faulty cofi_shared cofi_manual)
target_include_directories(cofi-tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cofi-tests PRIVATE cofi_static PkgConfig::Criterion ${Matio_LIBRARY} ${GraphBLAS_LIBRARY})
target_compile_definitions(cofi-tests PRIVATE
    BUILD_FOLDER="${PROJECT_BINARY_DIR}" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
    SANITIZED=$<BOOL:${COFI_SANITIZE}>)

# Without abort_on_error, Criterion passes a test that leaks.
add_test(NAME cofi-tests COMMAND cofi-tests)
set_tests_properties(cofi-tests PROPERTIES ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1")
