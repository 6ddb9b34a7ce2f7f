# Compiles src/kernels/variant.c for each instruction set that the target processor may have.
# Tells `library` which there are, and lists their objects in the variable named by `objects`.
function(cofi_add_kernels library objects)
    set(variants baseline)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
        list(APPEND variants avx2 avx512)
        set(avx2_flags -mavx2 -mfma)
        set(avx512_flags ${avx2_flags} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
        target_compile_definitions(${library} PRIVATE COFI_X86_KERNELS)
    endif()

    # Left free, Clang fuses a loop and its tail differently, so sums depend on where a list is cut.
    # With "on" it fuses as the source is written. GCC before 14 would then not fuse at all.
    set(contraction $<IF:$<C_COMPILER_ID:Clang>,on,fast>)

    foreach(variant ${variants})
        add_library(kernels_${variant} OBJECT src/kernels/variant.c)
        target_include_directories(kernels_${variant} PRIVATE include src)
        target_compile_definitions(kernels_${variant} PRIVATE KERNELS=kernels_${variant})
        target_compile_options(kernels_${variant} PRIVATE -ffp-contract=${contraction}
                               -fno-tree-vectorize ${${variant}_flags})
        # Clang warns of each loop that it cannot unroll fully, as at a rank without a specialisation.
        target_compile_options(kernels_${variant} PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
        list(APPEND built $<TARGET_OBJECTS:kernels_${variant}>)
    endforeach()
    set(${objects} ${built} PARENT_SCOPE)
endfunction()
