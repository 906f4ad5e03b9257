import 'dart:io';

import 'package:shop/orders.dart';

void main(List<String> arguments) {
  keep(20);
  const edition = String.fromEnvironment('edition', defaultValue: 'plain');
  final folder = Directory.current.path.split('/').last;
  print('$edition $arguments in $folder, ${Platform.environment['TILL']}');
  exitCode = arguments.length;
}
