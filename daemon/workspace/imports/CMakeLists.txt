target_sources(heaplight_workspace PRIVATE download.cpp libcurl.cpp merged_run.cpp moved_sources.cpp source_records.cpp symbols.cpp url.cpp)
target_link_libraries(heaplight_workspace PRIVATE heaplight_native_symbols ${CMAKE_DL_LIBS})
# libcurl is loaded on first use, so only its headers are needed here.
target_include_directories(heaplight_workspace SYSTEM PRIVATE $<TARGET_PROPERTY:CURL::libcurl,INTERFACE_INCLUDE_DIRECTORIES>)
