file(GLOB sources CONFIGURE_DEPENDS *.cpp *.hpp)
add_executable(sparsescope ${sources})
sparsescope_unite(sparsescope)
target_link_libraries(sparsescope PRIVATE sparsescope-ui CLI11::CLI11)
if(SPARSESCOPE_HAS_CUDA)
    add_dependencies(sparsescope sparsescope-cuda)
endif()

# The program finds its lessons and its manual in ../share, in a build as in an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/sparsescope ${PROJECT_BINARY_DIR}/share/doc/sparsescope)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${PROJECT_BINARY_DIR}/share/doc/sparsescope/docs SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/lessons ${PROJECT_BINARY_DIR}/share/sparsescope/lessons SYMBOLIC)
