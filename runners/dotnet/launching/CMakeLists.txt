heaplight_library(
  dotnet_launching
  SOURCES command_line.cpp executable_kind.cpp launch_settings.cpp
  LINKS heaplight_dotnet_building PkgConfig::Libdw)
