import 'package:test_api/backend.dart';
import 'package:test_api/src/backend/declarer.dart';
import 'package:test_api/src/backend/invoker.dart';

void test(Object name, Body body, {String? skip}) =>
    Declarer.current.test('$name', body, Metadata(skipReason: skip));

void group(Object name, void Function() body) =>
    Declarer.current.group('$name', body);

void setUp(Body body) => Declarer.current.setUp(body);
void tearDown(Body body) => Declarer.current.tearDown(body);
void setUpAll(Body body) => Declarer.current.setUpAll = body;
void tearDownAll(Body body) => Declarer.current.tearDownAll = body;
void markTestSkipped(String reason) => Invoker.current.skip(reason);
Never fail(String message) => throw Exception(message);
