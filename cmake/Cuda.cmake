# Sets SPARSESCOPE_HAS_CUDA, and enables the language if it is true.
set(SPARSESCOPE_HAS_CUDA OFF)
if(NOT SPARSESCOPE_CUDA)
    return()
endif()

find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
if(CMAKE_CUDA_COMPILER)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_banner)
    string(REGEX MATCH "release ([0-9]+\\.[0-9]+)" nvcc_release "${nvcc_banner}")
    set(nvcc_release ${CMAKE_MATCH_1})
endif()
if(NOT CMAKE_CUDA_COMPILER OR nvcc_release VERSION_LESS 12.4)
    if(NOT SPARSESCOPE_CUDA STREQUAL "AUTO")
        message(FATAL_ERROR "SPARSESCOPE_CUDA is ON, but no CUDA Toolkit 12.4 or later was found.")
    endif()
    message(STATUS "No CUDA Toolkit 12.4 or later was found: building for the CPU alone")
    return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE local_gpus ERROR_QUIET)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" local_gpus "${local_gpus}")
    list(TRANSFORM local_gpus REPLACE "\\." "")
    list(REMOVE_DUPLICATES local_gpus)
    if(NOT local_gpus)
        # Machine code for Hopper, and PTX that the driver compiles for any GPU from Turing on.
        set(local_gpus 75-virtual 90-real)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${local_gpus}" CACHE STRING "GPU architectures to build for")
endif()

enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
# CMake before 3.25.2 does not know this option of nvcc.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(SPARSESCOPE_HAS_CUDA ON)

# cuSPARSE has deprecated its incomplete factorizations and names no successor.
include(CheckCXXSymbolExists)
include(CMakePushCheckState)
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_LIBRARIES CUDA::cusparse)
check_cxx_symbol_exists(cusparseDcsric02 cusparse.h SPARSESCOPE_HAS_CUSPARSE_FACTORS)
cmake_pop_check_state()
