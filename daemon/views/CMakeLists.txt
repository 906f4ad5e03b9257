heaplight_library(
  views
  SOURCES figures.cpp
          flame.cpp
          function_lookup.cpp
          method_list.cpp
          selection.cpp
          summary.cpp
          tree.cpp
  LINKS heaplight_profile heaplight_text)
