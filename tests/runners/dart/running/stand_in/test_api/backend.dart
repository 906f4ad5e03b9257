import 'scaffolding.dart';
import 'src/backend/operating_system.dart';

enum Runtime { vm }

class SuitePlatform {
  SuitePlatform(Runtime runtime, {Object? compiler, OperatingSystem? os});
}

class Metadata {
  Metadata({Timeout? timeout, this.skipReason});

  final String? skipReason;
  bool get skip => skipReason != null;
}
