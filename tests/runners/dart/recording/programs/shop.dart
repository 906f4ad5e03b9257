// Does what its first argument says. The tests find lines by their text.
import 'dart:developer';
import 'dart:io';
import 'dart:isolate';

import '../../../../../runners/dart/agent/test_window.dart';

class Order {
  Order(this.id, this.next);
  final int id;
  final Order? next;
}

class Box<T> {
  Box(this.value);
  final T value;
}

class Crate extends Box<int> {
  Crate(super.value, this.weight);
  final int weight;

  Order pack() {
    final id = value + weight;
    return Order(id, null);
  }
}

Order? kept;

void keep(int count) {
  for (var i = 0; i < count; i++) {
    kept = Order(i, kept);
  }
}

int drop(int count) {
  var sum = 0;
  for (var i = 0; i < count; i++) {
    final crate = Crate(i, 1);
    sum += crate.pack().id;
  }
  return sum;
}

/// Holds its orders in a variable for long enough that Heaplight pauses it.
void hold() {
  final held = [for (var i = 0; i < 100; i++) Order(i, null)];
  debugger();
  print(held.length);
}

void twice() {
  Box(1);
  Box(2);
}

/// Takes each order from a file, so that a test decides when it allocates.
Future<void> serve(File orders) async {
  print('ready');
  for (;;) {
    await Future<void>.delayed(const Duration(milliseconds: 10));
    if (!orders.existsSync()) continue;
    final order = orders.readAsStringSync();
    orders.deleteSync();
    if (order == 'keep') keep(700);
    if (order == 'forget') kept = null;
    if (order == 'flood') keep(100000);
    print('did $order');
    if (order == 'sleep') sleep(const Duration(minutes: 5));
    if (order == 'die') Process.killPid(pid, ProcessSignal.sigkill);
  }
}

Future<void> main(List<String> arguments) async {
  keep(500);
  switch (arguments.first) {
    case 'return':
      drop(300);
      hold();
      twice();
    case 'flood':
      drop(160000);
    case 'exit':
      exit(3);
    case 'throw':
      throw StateError('out of stock');
    case 'isolates':
      await Isolate.run(() => drop(20), debugName: 'packer');
    case 'test':
      beginTest();
      keep(40);
      drop(10);
      endTest();
      keep(7);
    case 'serve':
      await serve(File(arguments.last));
  }
}
