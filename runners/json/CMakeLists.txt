heaplight_library(json_fields SOURCES fields.cpp LINKS nlohmann_json::nlohmann_json)
