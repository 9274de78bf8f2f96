cmake_minimum_required(VERSION 3.25)
project(SparseScope VERSION 0.1.0 LANGUAGES CXX)

option(SPARSESCOPE_WERROR "Treat compiler warnings as errors" OFF)
option(SPARSESCOPE_WINDOW "Build the program with its window, and not the engine alone" ON)
option(SPARSESCOPE_TESTS "Build the tests and the benchmarks" ON)
option(SPARSESCOPE_UNITY "Compile a folder at a time, which is quicker from scratch" ON)
set(SPARSESCOPE_CUDA AUTO CACHE STRING "Build the GPU module: ON, OFF, or AUTO for where the toolkit is found")
set_property(CACHE SPARSESCOPE_CUDA PROPERTY STRINGS AUTO ON OFF)
set(SPARSESCOPE_PETSC AUTO CACHE STRING "Build sparsescope-petsc: ON, OFF, or AUTO for where PETSc is found")
set_property(CACHE SPARSESCOPE_PETSC PROPERTY STRINGS AUTO ON OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Cuda.cmake)
include(cmake/Layer.cmake)

add_subdirectory(engine)
add_subdirectory(app/process)
if(SPARSESCOPE_WINDOW)
    add_subdirectory(ui)
    add_subdirectory(app)
    include(cmake/Install.cmake)
endif()

# The program finds its lessons and its manual in ../share, in a build as in an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/sparsescope ${PROJECT_BINARY_DIR}/share/doc/sparsescope)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${PROJECT_BINARY_DIR}/share/doc/sparsescope/docs SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/lessons ${PROJECT_BINARY_DIR}/share/sparsescope/lessons SYMBOLIC)

if(SPARSESCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
