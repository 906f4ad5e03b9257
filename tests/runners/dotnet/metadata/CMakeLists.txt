heaplight_test(
  dotnet_metadata
  SOURCES assembly_test.cpp damage_test.cpp lines_test.cpp names_test.cpp specimen.cpp
  LINKS heaplight_dotnet_metadata heaplight_dotnet_built_once)
