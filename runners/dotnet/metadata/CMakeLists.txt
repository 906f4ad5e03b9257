heaplight_library(
  dotnet_metadata
  SOURCES assembly.cpp declarations.cpp generated_name.cpp image.cpp names.cpp nested_functions.cpp portable_pdb.cpp
          schema.cpp signature.cpp spelling.cpp tables.cpp
  LINKS heaplight_text ZLIB::ZLIB)
# One batch holds them all.
set_target_properties(heaplight_dotnet_metadata PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
