import '../../backend.dart';
import 'group.dart';
import 'invoker.dart';

class Declarer {
  Declarer({Metadata? metadata, bool? collectTraces, bool? noRetry})
    : _parent = null,
      _prefix = '';
  Declarer._(this._parent, this._prefix);

  static late Declarer current;

  final Declarer? _parent;
  final String _prefix;
  final _entries = <Object>[];
  final _setUps = <Body>[];
  final _tearDowns = <Body>[];
  Body? setUpAll;
  Body? tearDownAll;

  T declare<T>(T Function() body) {
    current = this;
    return body();
  }

  void setUp(Body body) => _setUps.add(body);
  void tearDown(Body body) => _tearDowns.add(body);

  void test(String name, Body body, Metadata metadata) {
    final places = RegExp(r'\((file:.*):(\d+):\d+\)');
    final frames = places
        .allMatches('${StackTrace.current}')
        .map(
          (place) => (uri: Uri.parse(place[1]!), line: int.parse(place[2]!)),
        );
    _entries.add(
      LocalTest(_prefix + name, metadata, () => _around([body]), (
        frames: frames,
      )),
    );
  }

  void group(String name, void Function() body) {
    final inner = Declarer._(this, '$_prefix$name ')..declare(body);
    _entries.add(inner.build());
    current = this;
  }

  Group build() => Group(_entries, _alone(setUpAll), _alone(tearDownAll));

  List<Body> _around(List<Body> inner) {
    final steps = [..._setUps, ...inner, ..._tearDowns.reversed];
    return _parent?._around(steps) ?? steps;
  }

  LocalTest? _alone(Body? body) =>
      body == null ? null : LocalTest('', Metadata(), () => [body]);
}
