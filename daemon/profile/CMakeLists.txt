heaplight_library(
  profile
  SOURCES builder.cpp
          call_tree.cpp
          census_builder.cpp
          counter_builder.cpp
          line_match.cpp
          managed_names.cpp
          moment.cpp
          profile.cpp
          short_name.cpp
          shown_stacks.cpp
          timeline_builder.cpp
          user_code.cpp
  LINKS heaplight_run_file)

add_subdirectory(baseline)
