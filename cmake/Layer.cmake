# Compiles the target's sources of each folder as one unit. Most of their time goes into the same headers, in the
# compiler as in clang-tidy. So a name in an unnamed namespace must be the only such one in its folder.
function(sparsescope_unite target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${SPARSESCOPE_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(ABSOLUTE_PATH folder NORMALIZE)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# For code with no inner loops, where more optimising would only cost build time.
function(sparsescope_optimise_lightly)
    foreach(target IN LISTS ARGV)
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    endforeach()
endfunction()

# sparsescope_layer(NAME FOLDERS folder... [PUBLIC target...] [PRIVATE target...])
# A static library, sparsescope-NAME, of the sources that lie directly in the folders.
function(sparsescope_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "FOLDERS;PUBLIC;PRIVATE")
    foreach(folder IN LISTS layer_FOLDERS)
        file(GLOB found CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
        list(APPEND sources ${found})
    endforeach()
    add_library(sparsescope-${name} STATIC ${sources})
    target_link_libraries(sparsescope-${name} PUBLIC ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
    sparsescope_unite(sparsescope-${name})
endfunction()
