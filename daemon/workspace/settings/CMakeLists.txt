target_sources(heaplight_workspace PRIVATE launches.cpp quantities.cpp selector.cpp setting.cpp toml_size.cpp)
