add_library(sparsescope-process STATIC process.cpp)
target_link_libraries(sparsescope-process PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
