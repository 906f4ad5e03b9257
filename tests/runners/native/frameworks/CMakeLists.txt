heaplight_test(
  frameworks
  SOURCES framework_run_test.cpp test_cases_test.cpp
  LINKS heaplight_runners)

# The programs are built here, once, since the frameworks are slow to compile. The tests report those that are missing.
set(programs ${CMAKE_CURRENT_BINARY_DIR}/programs)
target_compile_definitions(frameworks_test PRIVATE PROGRAMS="${programs}")
file(MAKE_DIRECTORY ${programs})

# The library `name` has the framework's main.
function(add_test_programs name)
  foreach(level O0 O2)
    add_executable(${name}_${level} programs/test_cases.cpp)
    target_compile_options(${name}_${level} PRIVATE -${level} -g -fno-sanitize=all)
    target_link_libraries(${name}_${level} PRIVATE ${name} Threads::Threads)
    set_target_properties(${name}_${level} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${programs})
    add_dependencies(frameworks_test ${name}_${level})
  endforeach()
endfunction()

function(add_header_framework name header)
  find_path(${name}_folder ${header})
  if(NOT ${name}_folder)
    return()
  endif()
  string(TOUPPER ${name} upper_name)
  add_library(${name} STATIC programs/main.cpp)
  target_compile_definitions(${name} PUBLIC WITH_${upper_name})
  target_include_directories(${name} SYSTEM PUBLIC ${${name}_folder})
  target_compile_options(${name} PRIVATE ${ARGN} -fno-sanitize=all)
  add_test_programs(${name})
endfunction()

add_header_framework(catch2_2 catch2/catch.hpp -O0 -g0)
add_header_framework(doctest doctest/doctest.h -O0 -g)

find_package(Catch2 3 CONFIG QUIET HINTS ${PROJECT_SOURCE_DIR}/.tools/catch2_3)
if(Catch2_FOUND)
  add_library(catch2_3 INTERFACE)
  target_link_libraries(catch2_3 INTERFACE Catch2::Catch2WithMain)
  # conda-forge's build needs the C++ runtime that lies beside it.
  target_link_directories(catch2_3 INTERFACE $<TARGET_FILE_DIR:Catch2::Catch2>)
  add_test_programs(catch2_3)
endif()

find_program(CLANG clang++)
if(CLANG AND TARGET catch2_2)
  add_custom_command(
    OUTPUT ${programs}/catch2_2_clang
    COMMAND ${CLANG} -std=c++17 -O2 -g -pthread -DWITH_CATCH2_2 -idirafter ${catch2_2_folder}
            -o ${programs}/catch2_2_clang
            ${CMAKE_CURRENT_SOURCE_DIR}/programs/test_cases.cpp $<TARGET_FILE:catch2_2>
    DEPENDS programs/test_cases.cpp catch2_2
    VERBATIM)
  add_custom_target(catch2_2_with_clang DEPENDS ${programs}/catch2_2_clang)
  add_dependencies(frameworks_test catch2_2_with_clang)
endif()
