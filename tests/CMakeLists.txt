find_package(Qt6 REQUIRED COMPONENTS Test)

# One program holds every suite, since linking Qt many times over would cost more than the tests.
file(GLOB sources CONFIGURE_DEPENDS support/*.?pp engine/*.?pp ui/*.?pp app/*.?pp)
set(SPARSESCOPE_SUITES "" CACHE STRING "Build only the suites in this list, if it is not empty")
foreach(source IN LISTS sources)
    if(SPARSESCOPE_SUITES AND source MATCHES "([a-z_]+)_test\\.cpp$" AND NOT CMAKE_MATCH_1 IN_LIST SPARSESCOPE_SUITES)
        list(REMOVE_ITEM sources ${source})
    endif()
endforeach()
add_executable(sparsescope-tests ${sources})
sparsescope_unite(sparsescope-tests)
set_target_properties(sparsescope-tests PROPERTIES AUTOMOC ON)
target_link_libraries(sparsescope-tests PRIVATE sparsescope-ui Qt6::Test Eigen3::Eigen)
target_compile_definitions(sparsescope-tests PRIVATE SPARSESCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" QT_NO_EMIT)
# Dense reference code is slow to optimise, and runs on small matrices.
target_compile_options(sparsescope-tests PRIVATE -O1)
add_dependencies(sparsescope-tests sparsescope)
add_custom_command(TARGET sparsescope-tests POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/data $<TARGET_FILE_DIR:sparsescope-tests>/test-data)

# A file NAME_test.cpp is the suite NAME. One that registers with `OnEachDevice` runs on the CPU and the GPU.
list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
foreach(source IN LISTS sources)
    string(REGEX REPLACE ".*/(.*)_test\\.cpp" "\\1" suite ${source})
    file(STRINGS ${source} on_each_device REGEX "OnEachDevice")
    file(STRINGS ${source} on_the_gpu REGEX "OnTheGpu")
    set(runs ${suite})
    if(on_each_device)
        set(runs ${suite}.cpu ${suite}.gpu)
    elseif(on_the_gpu)
        set(runs ${suite}.gpu)
    endif()
    foreach(run IN LISTS runs)
        add_test(NAME ${run} COMMAND sparsescope-tests ${run})
        set_tests_properties(${run} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
    endforeach()
endforeach()
if(TEST gpu_faults.gpu)
    set_tests_properties(gpu_faults.gpu PROPERTIES RUN_SERIAL ON) # It takes all of the GPU's memory.
endif()

add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.sh ${PROJECT_BINARY_DIR})

# The system's own Python is the one that has the python3-scipy package.
find_program(PYTHON python3 HINTS /usr/bin)
if(PYTHON)
    foreach(name interop arrays solvers answers systems facts cluster)
        add_test(NAME scipy.${name} COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/scipy/${name}_test.py $<TARGET_FILE:sparsescope>)
        set_tests_properties(scipy.${name} PROPERTIES SKIP_RETURN_CODE 77)
    endforeach()
endif()

add_subdirectory(bench)
add_subdirectory(fuzz)
