# The instruction sets and GPUs that kernels are compiled for.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(all_isas avx512 avx2 baseline)
else()
  set(all_isas baseline)
endif()
set(TETWAVE_ISAS "${all_isas}" CACHE STRING "Some of avx512, avx2 and baseline, to pick from at run time; or native")
set(tw_isa_flags_avx512 -march=x86-64-v4 -mtune=icelake-server -mprefer-vector-width=512)
set(tw_isa_flags_avx2 -march=x86-64-v3 -mtune=skylake)
set(tw_isa_flags_baseline "")
set(tw_isa_flags_native -march=native)

# Compiles SOURCES for one of TETWAVE_ISAS, or for cuda, as the object library `name`, and adds that to `part`. The
# macro TW_TARGET is the target's name, to tell the copies' symbols apart. tw_backend.target names the one to run.
function(tw_add_kernels part name target)
  cmake_parse_arguments(KERNELS "" "" "SOURCES;DEFINITIONS;OPTIONS" ${ARGN})
  if(NOT target STREQUAL cuda AND NOT DEFINED tw_isa_flags_${target})
    message(FATAL_ERROR "TETWAVE_ISAS names ${target}; give avx512, avx2, baseline or native")
  endif()
  add_library(${name} OBJECT ${KERNELS_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src
                             ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(${name} PRIVATE TW_TARGET=${target} ${KERNELS_DEFINITIONS})
  target_compile_options(${name} PRIVATE ${tw_isa_flags_${target}} ${KERNELS_OPTIONS})
  target_sources(tw_${part} PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

find_program(CMAKE_CUDA_COMPILER nvcc PATHS /usr/local/cuda/bin)
if(CMAKE_CUDA_COMPILER)
  set(has_nvcc ON)
endif()
option(TETWAVE_CUDA "Build the back end for NVIDIA GPUs" ${has_nvcc})
# Other GPUs, from Turing on, have their driver compile the kernels on first use.
set(TETWAVE_CUDA_ARCHITECTURES "75-virtual;90-real" CACHE STRING "As CMAKE_CUDA_ARCHITECTURES")
if(TETWAVE_CUDA)
  set(CMAKE_CUDA_ARCHITECTURES ${TETWAVE_CUDA_ARCHITECTURES})
  set(CMAKE_CUDA_STANDARD 17)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  set(CMAKE_CUDA_RUNTIME_LIBRARY None)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
endif()
