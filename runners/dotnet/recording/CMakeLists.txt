heaplight_library(
  dotnet_recording
  SOURCES agent_service.cpp
          catalog.cpp
          code_roles.cpp
          collector.cpp
          environment.cpp
          managed_memory.cpp
          modules.cpp
          recording.cpp
          stack_resolver.cpp
          test_hooks.cpp
          type_names.cpp
  LINKS heaplight_counting heaplight_dotnet_building heaplight_dotnet_metadata)
set_target_properties(heaplight_dotnet_recording PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(heaplight_dotnet_recording heaplight_dotnet_agent)
