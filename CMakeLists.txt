cmake_minimum_required(VERSION 3.18)

file(STRINGS include/cofi/common.h version REGEX "^#define COFI_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(cofi VERSION ${version} LANGUAGES C
        DESCRIPTION "Collaborative filtering on ratings that need not fit in memory")

option(COFI_TESTS "Build the tests, where Criterion and GraphBLAS are installed" ON)
option(COFI_CUDA "Build the GPU back end, where there is a CUDA compiler" ON)
option(COFI_MPI "Build the MPI module, where there is Open MPI" ON)
option(COFI_WERROR "Treat warnings as errors" OFF)
option(COFI_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(COFI_FUZZ "Build the libFuzzer targets (needs clang)" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(CompilerFlags)
include(Cuda)
include(Kernels)

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(CXSparse REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Libraries REQUIRED IMPORTED_TARGET libzstd>=1.4 libxxhash>=0.8 jansson>=2.11
                  libarchive>=3.4 zlib libpng>=1.6.29)
include(Matio)
include(Mpi)

# The program and the tests link the static library; other users get the shared one.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX
     "/src/(kernels/variant\\.c|train/cuda/.*|train/mpi/module\\.c|python/.*)$")
add_library(cofi_objects OBJECT ${sources})
target_include_directories(cofi_objects PUBLIC include PRIVATE src)
target_link_libraries(cofi_objects PUBLIC OpenMP::OpenMP_C CXSparse::CXSparse PkgConfig::Libraries
                      ${CMAKE_DL_LIBS} m)
cofi_use_matio(cofi_objects)
cofi_add_kernels(cofi_objects kernels)
cofi_add_cuda(cofi_objects)
cofi_add_mpi(cofi_objects)

add_library(cofi_static STATIC ${kernels})
target_link_libraries(cofi_static PUBLIC cofi_objects)

add_library(cofi_shared SHARED ${kernels})
target_link_libraries(cofi_shared PRIVATE cofi_objects)
target_include_directories(cofi_shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_options(cofi_shared PRIVATE
                    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(cofi_shared PROPERTIES OUTPUT_NAME cofi)

file(GLOB program_sources CONFIGURE_DEPENDS tools/cofi/*.c)
add_library(cofi_program OBJECT ${program_sources})
target_include_directories(cofi_program PRIVATE include)
add_executable(cofi)
target_link_libraries(cofi PRIVATE cofi_program cofi_static)

include(Python)

if(COFI_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

include(Install)
include(DebianPackage)
