# The extension module of the Python package. pyproject.toml turns it on.
option(COFI_PYTHON "Build the Python extension" OFF)
if(NOT COFI_PYTHON)
    return()
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(Threads REQUIRED)

file(GLOB python_sources CONFIGURE_DEPENDS src/python/native/*.c)
Python_add_library(cofi_python MODULE ${python_sources})
target_link_libraries(cofi_python PRIVATE cofi_static Threads::Threads)
# The stable ABI serves every later Python. The library's symbols stay inside, so that they cannot
# meet those of another copy in the same process.
target_compile_definitions(cofi_python PRIVATE Py_LIMITED_API=0x030B0000)
target_link_options(cofi_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(cofi_python PROPERTIES OUTPUT_NAME _native SUFFIX .abi3.so)
install(TARGETS cofi_python LIBRARY DESTINATION cofi COMPONENT python)
