heaplight_library(
  profile
  SOURCES builder.cpp call_tree.cpp line_match.cpp profile.cpp short_name.cpp shown_stacks.cpp user_code.cpp
  LINKS heaplight_run_file)

add_subdirectory(baseline)
