target_sources(daemon_test PRIVATE editor_loop_test.cpp mark_text_test.cpp)
