sparsescope_layer(core FOLDERS core PUBLIC fmt::fmt Threads::Threads PRIVATE OpenMP::OpenMP_CXX TBB::tbb)
sparsescope_layer(analysis FOLDERS analysis PUBLIC sparsescope-core)
sparsescope_layer(storage FOLDERS storage PUBLIC sparsescope-core PRIVATE Eigen3::Eigen)
sparsescope_layer(io FOLDERS io io/binary io/formats io/generators io/packing io/text PUBLIC sparsescope-storage
                  PRIVATE FastFloat::fast_float LibArchive::LibArchive ZLIB::ZLIB PkgConfig::matio PkgConfig::hdf5
                          nlohmann_json::nlohmann_json)
sparsescope_layer(ordering FOLDERS ordering PUBLIC sparsescope-core PRIVATE SuiteSparse::Orderings)
sparsescope_layer(solve FOLDERS solve solve/direct solve/krylov
                  PUBLIC sparsescope-analysis sparsescope-ordering sparsescope-storage PRIVATE Eigen3::Eigen)
sparsescope_layer(backend FOLDERS backend backend/cpu backend/cpu/direct PUBLIC sparsescope-solve
                  PRIVATE ${CMAKE_DL_LIBS} Eigen3::Eigen OpenMP::OpenMP_CXX SuiteSparse::Solvers BLAS::BLAS)
target_compile_definitions(sparsescope-backend PRIVATE EIGEN_USE_BLAS)
sparsescope_layer(launch UNITED FOLDERS backend/petsc PUBLIC sparsescope-solve sparsescope-io PRIVATE nlohmann_json::nlohmann_json)
sparsescope_layer(operations UNITED FOLDERS operations PUBLIC sparsescope-backend sparsescope-launch
                  nlohmann_json::nlohmann_json)
sparsescope_layer(diagnosis UNITED FOLDERS diagnosis PUBLIC sparsescope-operations PRIVATE Eigen3::Eigen)
sparsescope_layer(teaching UNITED FOLDERS teaching PUBLIC sparsescope-operations)

set_source_files_properties(backend/gpu_module.cpp PROPERTIES
                            COMPILE_DEFINITIONS SPARSESCOPE_HAS_CUDA=$<IF:$<BOOL:${SPARSESCOPE_HAS_CUDA}>,true,false>)

file(GLOB headers CONFIGURE_DEPENDS core/*.hpp ordering/*.hpp storage/*.hpp solve/*.hpp solve/direct/*.hpp backend/*.hpp)
add_custom_command(
    OUTPUT build_id.cpp
    COMMAND ${CMAKE_COMMAND} "-DHEADERS=${headers}" -DOUTPUT=build_id.cpp -P ${PROJECT_SOURCE_DIR}/cmake/BuildId.cmake
    DEPENDS ${headers} ${PROJECT_SOURCE_DIR}/cmake/BuildId.cmake
    VERBATIM)
target_sources(sparsescope-backend PRIVATE build_id.cpp)

if(SPARSESCOPE_HAS_CUDA)
    add_subdirectory(backend/cuda)
endif()
if(NOT SPARSESCOPE_PETSC STREQUAL OFF)
    add_subdirectory(backend/petsc/ranks)
endif()
