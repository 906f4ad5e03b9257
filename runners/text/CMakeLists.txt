heaplight_library(near_names SOURCES near_names.cpp LINKS heaplight_text)
