heaplight_library(
  go_analysis
  SOURCES allocated_types.cpp escape_report.cpp escapes.cpp function_code.cpp program_image.cpp
  LINKS heaplight_native_symbols heaplight_process heaplight_records heaplight_storage)
target_link_libraries(heaplight_go_analysis PRIVATE PkgConfig::Capstone)
