# Always compiled, so that it cannot rot. Only the fuzz preset can link it.
add_library(sparsescope-fuzz-target OBJECT read_fuzz.cpp)
target_link_libraries(sparsescope-fuzz-target PUBLIC sparsescope-io)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(sparsescope-fuzz)
    target_link_libraries(sparsescope-fuzz PRIVATE sparsescope-fuzz-target)
    target_link_options(sparsescope-fuzz PRIVATE -fsanitize=fuzzer)
endif()
