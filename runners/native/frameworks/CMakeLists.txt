heaplight_library(
  native_frameworks
  SOURCES definition.cpp framework.cpp report.cpp selection.cpp test_cases.cpp verdict.cpp xml_listing.cpp
  LINKS heaplight_native_source heaplight_process Boost::headers)
