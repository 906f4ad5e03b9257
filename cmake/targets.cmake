# How every library and test of the project is compiled.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build folder has the layout of an installed tree, so the binary finds its agents the same way in both.
set(HEAPLIGHT_AGENT_DIR lib/heaplight)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

add_library(heaplight_options INTERFACE)
target_include_directories(heaplight_options INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(heaplight_options SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated)
target_compile_options(heaplight_options INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # It mistakes a span that a temporary's method returns for a reference into that temporary.
  target_compile_options(heaplight_options INTERFACE -Wno-dangling-reference)
endif()

# Most of a file's time in the compiler and the linter goes to the same headers and templates, so the files of a target
# are taken in batches. Their private names must therefore differ.
option(HEAPLIGHT_UNITY "Compile the files of a target in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)
if(HEAPLIGHT_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # It takes a source that a batch includes for a header.
  target_compile_options(heaplight_options INTERFACE -Wno-subobject-linkage)
endif()

# All that links one of the libraries is instrumented. The agents and the programs that tests profile link none, and must
# not: a sanitizer replaces the allocator too.
set(HEAPLIGHT_SANITIZE "" CACHE STRING "The value of -fsanitize for the daemon and the tests, if any")
add_library(heaplight_sanitizers INTERFACE)
if(HEAPLIGHT_SANITIZE)
  target_compile_options(heaplight_sanitizers INTERFACE -fsanitize=${HEAPLIGHT_SANITIZE})
  # As a shared library beside AddressSanitizer's, UBSan's runtime ignores log_path.
  target_link_options(heaplight_sanitizers INTERFACE -fsanitize=${HEAPLIGHT_SANITIZE}
                      "$<$<CXX_COMPILER_ID:GNU>:-static-libasan;-static-libubsan>")
endif()

# heaplight_library(NAME SOURCES file... [LINKS library...]) defines heaplight_NAME.
function(heaplight_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  add_library(heaplight_${name} STATIC ${arg_SOURCES})
  target_link_libraries(heaplight_${name} PUBLIC heaplight_options heaplight_sanitizers fmt::fmt ${arg_LINKS}
                                                 ${newer_runtime})
  set_target_properties(heaplight_${name} PROPERTIES UNITY_BUILD ${HEAPLIGHT_UNITY})
endfunction()

# heaplight_test(NAME SOURCES file... [LINKS library...]) defines NAME_test, a GoogleTest executable.
function(heaplight_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE heaplight_test_support GTest::gmock_main ${arg_LINKS})
  # Beside bin/, so that a test finds the agents as the binary does.
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ${HEAPLIGHT_UNITY})
  # Optimizing a test costs more time than it saves.
  target_compile_options(${name}_test PRIVATE -O0)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()
