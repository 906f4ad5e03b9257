import 'dart:io';

import 'package:shop/orders.dart';
import 'package:test/test.dart';

void main() {
  keep(10000);
  setUpAll(() => keep(1000));
  tearDownAll(() => keep(2000));

  group('Orders', () {
    setUp(() => keep(100));
    tearDown(() => keep(20));

    test("keep \u00e9's", () async {
      await Future<void>.delayed(Duration.zero);
      keep(3);
      print(File('pubspec.yaml').existsSync() ? 'at home' : 'elsewhere');
    });
  });

  var isFirstUse = true;
  test('caches', () {
    keep(isFirstUse ? 50 : 5);
    isFirstUse = false;
  });

  test('asserts', () {
    keep(7);
    assert(kept == null, 'an order is left');
  });
  test('exits', () {
    keep(8);
    exit(0);
  });
  test('is skipped', () => keep(1), skip: 'not today');
  test('skips itself', () => markTestSkipped('no stock'));

  for (final count in [11, 12]) {
    test('keeps $count', () => keep(count));
  }
}
