# Run as a script. Writes OUTPUT, a source file that holds a digest of the files in HEADERS.
foreach(header IN LISTS HEADERS)
    file(SHA256 ${header} digest)
    string(APPEND digests ${digest})
endforeach()
string(SHA256 build_id "${digests}")
file(WRITE ${OUTPUT} "#include \"engine/backend/gpu_module.hpp\"\n"
                     "const char* sparsescope::engine_build_id() { return \"${build_id}\"; }\n")
