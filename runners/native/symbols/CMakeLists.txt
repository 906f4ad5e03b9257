heaplight_library(
  native_symbols
  SOURCES binary.cpp debug_info.cpp die_names.cpp die_types.cpp elf_file.cpp function_name.cpp source_files.cpp
  LINKS PkgConfig::Libdw Boost::headers)
