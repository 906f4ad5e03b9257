/* A C program, so the C++ runtime is visible only to the plugin that it loads. */
#include <dlfcn.h>

int main(int count, char** arguments) {
  void (*plugin_main)(void) = (void (*)(void))dlsym(dlopen(arguments[count - 1], RTLD_NOW), "plugin_main");
  plugin_main();
  return 0;
}
