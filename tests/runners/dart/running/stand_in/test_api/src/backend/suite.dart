import '../../backend.dart';
import 'group.dart';

class Suite {
  Suite(Group root, SuitePlatform platform);
}
