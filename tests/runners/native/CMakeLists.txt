# Compiling GoogleTest's headers is what makes a fixture slow, so it happens here, once, and the tests only link.
add_library(fixture_light_test STATIC fixtures/light_test.cpp)
add_library(fixture_every_kind OBJECT fixtures/every_kind.cpp)
foreach(fixture fixture_light_test fixture_every_kind)
  target_link_libraries(${fixture} PRIVATE heaplight_options GTest::gtest)
  target_compile_options(${fixture} PRIVATE -O0 -g0 -fno-sanitize=all -fmacro-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/=)
endforeach()

heaplight_test(
  native_runner
  SOURCES cmake/build_choice_test.cpp
          cmake/flags_test.cpp
          cmake/presets_test.cpp
          cmake/private_build_test.cpp
          gtest/definitions_test.cpp
          gtest/selection_test.cpp
          native_runner_test.cpp
          scratch_project.cpp
          test_plan_test.cpp
  LINKS heaplight_runners)
add_dependencies(native_runner_test fixture_light_test fixture_every_kind)
target_compile_definitions(
  native_runner_test
  PRIVATE FIXTURE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
          FIXTURE_LIBRARIES="[[$<TARGET_FILE:fixture_light_test>]] [[$<TARGET_FILE:GTest::gtest_main>]] [[$<TARGET_FILE:GTest::gtest>]] -pthread"
          EVERY_KIND_OBJECT="$<TARGET_OBJECTS:fixture_every_kind>")
# The runner looks for its agent from the folder above its executable's.
set_target_properties(native_runner_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_subdirectory(builds)
add_subdirectory(frameworks)
add_subdirectory(leaks)
