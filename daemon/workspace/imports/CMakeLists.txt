target_sources(heaplight_workspace PRIVATE download.cpp merged_run.cpp moved_sources.cpp source_records.cpp symbols.cpp)
target_link_libraries(heaplight_workspace PRIVATE heaplight_native_symbols CURL::libcurl)
