heaplight_library(
  native_frameworks
  SOURCES definition.cpp framework.cpp report.cpp selection.cpp test_cases.cpp verdict.cpp xml_listing.cpp
  LINKS heaplight_emitting heaplight_native_source heaplight_near_names Boost::headers)
