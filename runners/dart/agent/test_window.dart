// Marks where a test begins and ends. The recorder knows this library by its
// name, and stops the isolate at each of these functions with a breakpoint.
// ignore: unnecessary_library_name
library heaplight.test_window;

@pragma('vm:never-inline')
void beginTest() {}

@pragma('vm:never-inline')
void endTest() {}
