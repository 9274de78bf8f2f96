cmake_minimum_required(VERSION 3.25)
project(SparseScope VERSION 0.1.0 LANGUAGES CXX)

option(SPARSESCOPE_WERROR "Treat compiler warnings as errors" OFF)
option(SPARSESCOPE_TESTS "Build the tests and the benchmarks" ON)
option(SPARSESCOPE_UNITY "Compile the upper layers a folder at a time, which is quicker from scratch" ON)
set(SPARSESCOPE_CUDA AUTO CACHE STRING "Build the GPU module: ON, OFF, or AUTO for where the toolkit is found")
set_property(CACHE SPARSESCOPE_CUDA PROPERTY STRINGS AUTO ON OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Cuda.cmake)
include(cmake/Layer.cmake)

add_subdirectory(engine)
add_subdirectory(ui)
add_subdirectory(app)
include(cmake/Install.cmake)

if(SPARSESCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
