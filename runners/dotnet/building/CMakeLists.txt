heaplight_embed_file(heaplight.targets)

heaplight_library(
  dotnet_building
  SOURCES build.cpp
          build_errors.cpp
          compiler_server.cpp
          diagnostic_ports.cpp
          inputs.cpp
          projects.cpp
          report.cpp
          sdk.cpp
          target.cpp
  LINKS heaplight_storage heaplight_text nlohmann_json::nlohmann_json Boost::headers)
