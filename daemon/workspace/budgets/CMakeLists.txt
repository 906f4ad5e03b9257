target_sources(
  heaplight_workspace
  PRIVATE batch.cpp
          batch_host.cpp
          budget_settings.cpp
          budget_update.cpp
          overruns.cpp
          ranking.cpp
          stored_runs.cpp
          test_catalog.cpp
          test_selection.cpp
          verdict.cpp)
