// A server that holds on to its sessions until it is told to let most of them go.

import 'dart:io';
import 'dart:isolate';

class Player {
  Player(this.name);

  final String name;
}

class Session {
  Session(this.number, this.player);

  final int number;
  final Player player;
}

class Lobby {
  final sessions = <Session>[];

  void admit(int count) {
    for (var number = 0; number < count; number++) {
      sessions.add(Session(number, Player('<b>player</b> $number')));
    }
  }

  void keep(int count) => sessions.length = count;
}

final lobby = Lobby();

Future<void> host(int count) =>
    Isolate.run(() => lobby.admit(count), debugName: 'guests');

Future<void> main() async {
  final server = await HttpServer.bind(InternetAddress.loopbackIPv4, 0);
  print('The lobby is at http://127.0.0.1:${server.port}');
  await for (final request in server) {
    final [verb, count] = request.uri.pathSegments;
    if (verb == 'admit') lobby.admit(int.parse(count));
    if (verb == 'keep') lobby.keep(int.parse(count));
    if (verb == 'host') await host(int.parse(count));
    request.response.write(lobby.sessions.length);
    await request.response.close();
  }
}
