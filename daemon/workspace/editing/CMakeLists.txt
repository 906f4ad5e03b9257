target_sources(
  heaplight_workspace
  PRIVATE baselines.cpp
          current_files.cpp
          marks.cpp
          navigation.cpp
          problems.cpp
          study.cpp
          test_inputs.cpp
          watch_store.cpp)
