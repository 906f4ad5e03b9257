heaplight_library(
  views
  SOURCES advice.cpp
          blocks.cpp
          charged_lines.cpp
          classes.cpp
          collection_types.cpp
          collections.cpp
          comparison.cpp
          context.cpp
          controls.cpp
          diff.cpp
          figures.cpp
          flame.cpp
          function_lookup.cpp
          function_views.cpp
          functions.cpp
          graph.cpp
          method_list.cpp
          node_counter.cpp
          process_stacks.cpp
          query_scope.cpp
          rows.cpp
          run_info.cpp
          selection.cpp
          stack_cache.cpp
          summary.cpp
          sums.cpp
          timeline.cpp
          tree.cpp
  LINKS heaplight_profile heaplight_text)

add_subdirectory(marks)
