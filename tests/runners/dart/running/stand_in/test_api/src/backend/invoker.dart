import 'dart:async';

import '../../backend.dart';
import 'group.dart';
import 'suite.dart';

typedef Body = FutureOr<void> Function();
typedef Trace = ({Iterable<({Uri uri, int line})> frames});

enum Result { success, skipped }

class LocalTest {
  LocalTest(this.name, this.metadata, this._steps, [this.trace]);

  final String name;
  final Metadata metadata;
  final Trace? trace;

  /// Each runs, even after one has failed.
  final Iterable<Body> Function() _steps;

  LocalTest? forPlatform(SuitePlatform platform) => this;
  Invoker load(Suite suite, {List<Group>? groups}) => Invoker(_steps());
}

class Invoker {
  Invoker(this._steps);

  static late Invoker current;
  static T? guard<T>(T Function() body) => body();

  final Iterable<Body> _steps;
  final _messages = StreamController<({String text})>(sync: true);
  final _errors = StreamController<AsyncError>(sync: true);
  var state = (result: Result.success);

  Stream<({String text})> get onMessage => _messages.stream;
  Stream<AsyncError> get onError => _errors.stream;

  void skip(String reason) {
    _messages.add((text: reason));
    state = (result: Result.skipped);
  }

  Future<void> run() async {
    current = this;
    for (final step in _steps) {
      try {
        await step();
      } catch (error, stack) {
        _errors.add(AsyncError(error, stack));
      }
    }
  }
}
