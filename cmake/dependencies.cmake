# The libraries that Heaplight builds against. Versions are lower bounds.

find_package(Threads REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(CURL REQUIRED)
find_package(ZLIB REQUIRED)
find_package(tomlplusplus 3 REQUIRED)

# Boost.Process v2 is header-only until Boost 1.86, and a library from then on.
find_package(Boost 1.81 CONFIG REQUIRED)
add_library(heaplight_boost_process INTERFACE)
target_link_libraries(heaplight_boost_process INTERFACE Boost::headers Threads::Threads)
if(Boost_VERSION VERSION_GREATER_EQUAL 1.86)
  find_package(Boost CONFIG REQUIRED COMPONENTS process)
  target_link_libraries(heaplight_boost_process INTERFACE Boost::process)
endif()

# Only protobuf's own package file knows that newer versions need Abseil; Debian's has none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf REQUIRED)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(Libdw REQUIRED IMPORTED_TARGET libdw>=0.178 libelf)
pkg_check_modules(Capstone REQUIRED IMPORTED_TARGET capstone>=4)

include(cmake/newer_runtime.cmake)

if(HEAPLIGHT_TESTS)
  find_package(GTest 1.11 CONFIG REQUIRED)
  pkg_check_modules(Libunwind REQUIRED IMPORTED_TARGET libunwind)
endif()
