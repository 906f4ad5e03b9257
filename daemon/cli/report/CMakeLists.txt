target_sources(
  heaplight
  PRIVATE cells.cpp
          change_text.cpp
          chart_text.cpp
          class_text.cpp
          collection_text.cpp
          compared_runs.cpp
          diff.cpp
          history.cpp
          listing_text.cpp
          report.cpp
          summary_text.cpp
          table_text.cpp
          view_choice.cpp
          view_params.cpp)
