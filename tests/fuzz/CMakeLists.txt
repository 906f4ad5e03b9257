heaplight_library(
  fuzz_targets
  SOURCES agents.cpp messages.cpp profiles.cpp projects.cpp sources.cpp target.cpp
  LINKS heaplight_rpc heaplight_test_support)
target_compile_options(heaplight_fuzz_targets PRIVATE -O0)

# With fuzzer.cpp, so that it is compiled and linted where there is no libFuzzer.
heaplight_test(fuzz SOURCES fuzzer.cpp replay_test.cpp LINKS heaplight_fuzz_targets)

if(HEAPLIGHT_SANITIZE MATCHES fuzzer)
  target_compile_options(
    heaplight_sanitizers INTERFACE -fsanitize-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/not_ours.txt
                                   -fsanitize-coverage-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/not_ours.txt)
  add_executable(fuzzer fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE heaplight_fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
