# The script for private builds travels inside the binary, as a raw string.
file(READ private_build.cmake script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS private_build.cmake)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/runners/native/cmake/private_build.cmake.inc
     CONTENT "R\"cmake(@script@)cmake\"\n" @ONLY)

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
