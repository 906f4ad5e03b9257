target_sources(heaplight_views PRIVATE line_costs.cpp mark_text.cpp places.cpp)
