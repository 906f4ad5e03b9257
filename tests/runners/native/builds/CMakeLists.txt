target_sources(native_runner_test PRIVATE build_output_test.cpp cancelling_test.cpp custom_build_test.cpp
                                          rerun_test.cpp)
