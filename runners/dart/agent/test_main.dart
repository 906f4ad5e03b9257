// Lists a file's tests or runs one, and reports to the runner. The entry point
// that the runner writes for the file calls this.
import 'dart:async';
import 'dart:convert';
import 'dart:io';

import 'declared_tests.dart';

/// The first of [arguments] is the runner's order, and the rest are the user's.
Future<void> serveOrder(Function main, Uri file, List<String> arguments) async {
  final order = jsonDecode(arguments.first) as Map<String, Object?>;
  final report = <String, Object?>{};
  void send() =>
      File(order['report'] as String).writeAsStringSync(jsonEncode(report));

  final takesArguments = main is FutureOr<void> Function(List<String>);
  final tests = await declareTests(
    () => Function.apply(main, [if (takesArguments) arguments.sublist(1)]),
  );
  report['takesArguments'] = takesArguments;
  report['tests'] = [
    for (final test in tests) {'name': test.name, 'line': test.lineIn(file)},
  ];
  send();

  // Two tests may have one name.
  final named = tests.where((test) => test.name == order['name']);
  final atLine = named.where((test) => test.lineIn(file) == order['line']);
  final test = atLine.firstOrNull ?? named.firstOrNull;
  final verdict = await test?.run(warmsUp: order['warmsUp'] == true);
  report['verdict'] = verdict?.name ?? 'missing';
  send();
  // A timer or a port that the test left open would keep the VM running.
  exit(verdict == Verdict.failed ? 1 : 0);
}
