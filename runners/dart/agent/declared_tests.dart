// Declares a file's tests and runs one of them, in this isolate. All that
// Heaplight assumes of package:test is here. That has no public way to do
// either, and `dart test` would add its loader and compiler to the heap.
import 'dart:async';

import 'package:test_api/backend.dart' show Metadata, Runtime, SuitePlatform;
import 'package:test_api/scaffolding.dart' show Timeout;
import 'package:test_api/src/backend/declarer.dart';
import 'package:test_api/src/backend/group.dart';
import 'package:test_api/src/backend/invoker.dart';
import 'package:test_api/src/backend/operating_system.dart';
import 'package:test_api/src/backend/suite.dart';

import 'test_window.dart';

/// Each outweighs those before it.
enum Verdict { passed, skipped, failed }

final _platform = SuitePlatform(
  Runtime.vm,
  compiler: null,
  os: OperatingSystem.linux,
);

var _isRecorded = false;

/// The tests that [main] declares, in their order.
Future<List<DeclaredTest>> declareTests(FutureOr<void> Function() main) async {
  // Recording slows a test down, so its own time limit does not hold.
  final declarer = Declarer(
    metadata: Metadata(timeout: Timeout.none),
    collectTraces: true,
    noRetry: true,
  );
  // The first set-up runs first, and the first tear-down last.
  declarer.setUp(() => _isRecorded ? beginTest() : null);
  declarer.tearDown(() => _isRecorded ? endTest() : null);
  await declarer.declare(main);
  return _testsUnder([declarer.build()]).toList();
}

Iterable<DeclaredTest> _testsUnder(List<Group> groups) sync* {
  for (final entry in groups.last.entries) {
    if (entry is Group) yield* _testsUnder([...groups, entry]);
    if (entry is LocalTest) yield DeclaredTest._(entry, groups);
  }
}

class DeclaredTest {
  DeclaredTest._(this._test, this._groups);

  final LocalTest _test;

  /// The outermost comes first.
  final List<Group> _groups;

  late final _suite = Suite(_groups.first, _platform);
  var _verdict = Verdict.passed;

  String get name => _test.name;

  /// The line of [file] that declared it, or 0.
  int lineIn(Uri file) {
    final frames = _test.trace?.frames.where((frame) => frame.uri == file);
    return frames?.firstOrNull?.line ?? 0;
  }

  /// Runs it between the `setUpAll` and `tearDownAll` of its groups.
  Future<Verdict> run({required bool warmsUp}) async {
    final metadata = _test.forPlatform(_platform)?.metadata;
    if (metadata == null || metadata.skip) {
      final reason = metadata == null ? 'not for the VM' : metadata.skipReason;
      if (reason != null) print('Skipped: $reason');
      return Verdict.skipped;
    }
    await Invoker.guard(() => _runFrom(0, warmsUp));
    return _verdict;
  }

  Future<void> _runFrom(int depth, bool warmsUp) async {
    if (depth == _groups.length) {
      if (warmsUp) await _runPart(_test, _groups);
      _isRecorded = true;
      return _runPart(_test, _groups);
    }
    final groups = _groups.sublist(0, depth + 1);
    await _runPart(groups.last.setUpAll as LocalTest?, groups);
    if (_verdict == Verdict.passed) await _runFrom(depth + 1, warmsUp);
    await _runPart(groups.last.tearDownAll as LocalTest?, groups);
  }

  Future<void> _runPart(LocalTest? part, List<Group> groups) async {
    if (part == null) return;
    final live = part.load(_suite, groups: groups);
    live.onMessage.listen((message) => print(message.text));
    live.onError.listen((failure) {
      _verdict = Verdict.failed;
      print('${failure.error}\n${failure.stackTrace}');
    });
    await live.run();
    // An error that the test left in flight still fails it.
    await Future<void>(() {});
    if (_verdict == Verdict.passed && live.state.result.name == 'skipped') {
      _verdict = Verdict.skipped;
    }
  }
}
