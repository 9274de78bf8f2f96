# The module gathers the folder cuda of every layer.
file(GLOB sources CONFIGURE_DEPENDS ../../*/cuda/*.?pp ../../*/cuda/*.cu*)
add_library(sparsescope-cuda MODULE ${sources})
sparsescope_unite(sparsescope-cuda)
target_link_libraries(sparsescope-cuda PRIVATE sparsescope-backend CUDA::cudart_static CUDA::cusparse CUDA::cublas
                                               CUDA::cusolver ${CMAKE_DL_LIBS})
target_link_options(sparsescope-cuda PRIVATE LINKER:--no-undefined)
target_compile_options(sparsescope-cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--extended-lambda;-lineinfo>")
target_compile_definitions(sparsescope-cuda PRIVATE
    DISABLE_CUSPARSE_DEPRECATED
    LIBCUDACXX_ENABLE_SIMPLIFIED_COMPLEX_MULTIPLICATION
    SPARSESCOPE_HAS_CUSPARSE_BLOCKS=$<BOOL:${SPARSESCOPE_HAS_CUSPARSE_BLOCKS}>
    SPARSESCOPE_HAS_CUSPARSE_FACTORS=$<BOOL:${SPARSESCOPE_HAS_CUSPARSE_FACTORS}>)
