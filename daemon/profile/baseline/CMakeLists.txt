target_sources(heaplight_profile PRIVATE function_match.cpp joined_profile.cpp place_match.cpp)
