// Poses as a VM's service whose answers lack fields or have the wrong types.
import 'dart:convert';
import 'dart:io';

const junk = [null, 7, -1, 1e300, 'text', <Object>[], <String, Object>{}];

var hasProfiled = false;
var hasTraces = true;

Map<String, Object?> traces() {
  if (!hasTraces) return {'samples': 'none'};
  hasTraces = false;
  return {
    'functions': [
      for (final value in junk) {'function': value, 'kind': value},
    ],
    'samples': [
      ...junk,
      {'classId': 1},
      {'classId': 1, 'stack': junk, 'timestamp': 0x7fffffffffffffff},
      {
        'classId': 1,
        'stack': [0, 1, 2, 3, 4, 5, 6],
        'timestamp': -5,
      },
    ],
  };
}

Map<String, Object?> answer(String method) {
  switch (method) {
    case 'getVersion':
      return {'type': 'Version'};
    case 'getVM':
      return {
        'isolates': [
          {'id': 'isolates/1'},
        ],
        'isolateGroups': junk,
      };
    case 'getIsolate':
      return {
        'pauseEvent': {'kind': 'PauseStart'},
        'libraries': junk,
      };
    case 'setFlag' when !hasProfiled:
      hasProfiled = true;
      return {'type': 'Success'};
    case 'getAllocationProfile':
      return {
        'members': [
          ...junk,
          {
            'class': {
              'id': 'classes/1',
              'name': 'Order',
              'library': {'uri': 'package:shop/shop.dart'},
            },
            'instancesCurrent': 2,
            'bytesCurrent': 'many',
          },
        ],
      };
    case 'getAllocationTraces':
      return traces();
    default:
      return {
        'flags': junk,
        'uris': junk,
        'fields': junk,
        'super': {'id': 'classes/1'},
      };
  }
}

Future<void> main() async {
  final server = await HttpServer.bind(InternetAddress.loopbackIPv4, 0);
  print('http://127.0.0.1:${server.port}/');
  await for (final socket in server.transform(WebSocketTransformer())) {
    socket.listen((text) {
      final call = jsonDecode(text as String) as Map<String, Object?>;
      final result = answer(call['method'] as String);
      socket.add(jsonEncode({'id': call['id'], 'result': result}));
    });
  }
}
