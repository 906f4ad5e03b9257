# What every build system needs.
heaplight_library(native_builds SOURCES build_step.cpp dependency_records.cpp first_error.cpp LINKS heaplight_storage)
