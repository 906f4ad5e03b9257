import 'dart:io';

import 'gate.dart';

Cargo? kept;

void main(List<String> arguments) {
  kept = Cargo();
  if (arguments.isEmpty) return;
  Process.runSync('sh', ['-c', arguments.first]);
  while (true) {
    print('flood');
  }
}
