heaplight_embed_file(private_build.cmake)

heaplight_library(
  native_cmake
  SOURCES build_choice.cpp
          build_folder.cpp
          cache.cpp
          candidates.cpp
          code_model.cpp
          ctest.cpp
          ctest_scripts.cpp
          executables.cpp
          flags.cpp
          inputs.cpp
          list_file.cpp
          open_build.cpp
          presets.cpp
          private_build.cpp
          private_options.cpp
          projects.cpp
  LINKS heaplight_native_builds heaplight_native_source nlohmann_json::nlohmann_json)
