#include "runners/native/agent/leaks/runtime_modules.h"

#include <gnu/libc-version.h>
#include <link.h>
#include <sys/auxv.h>

#include <cstring>

#include "runners/native/agent/loaded_module.h"
#include "runners/native/agent/next_allocator.h"

namespace heaplight::agent {

constinit RuntimeModules runtime_modules;

void find_runtime_modules() {
  find_next_allocator();
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void*) {
        const LoadedModule module(*info);
        const Range range{module.start(), module.end()};
        const auto holds = [&](auto* pointer) { return range.holds(reinterpret_cast<std::uintptr_t>(pointer)); };
        const char* const file_name = std::strrchr(info->dlpi_name, '/');
        if (range.holds(getauxval(AT_ENTRY))) runtime_modules.executable = range;
        if (range.holds(getauxval(AT_BASE))) runtime_modules.loader = range;
        if (holds(&runtime_modules)) runtime_modules.agent = range;
        if (holds(gnu_get_libc_version())) runtime_modules.libc = range;
        if (holds(next.malloc) && file_name != nullptr && std::strstr(file_name, "alloc") != nullptr) {
          runtime_modules.allocator = range;
        }
        return 0;
      },
      nullptr);
  runtime_modules.is_found = true;
}

}  // namespace heaplight::agent
