heaplight_library(formats SOURCES folded.cpp LINKS heaplight_profile heaplight_text)
