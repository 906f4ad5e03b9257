import 'dart:async';

class Parcel {
  Parcel(this.weight);

  final int weight;
}

final kept = <Parcel>[];

void main(List<String> arguments) {
  for (var i = 0; i < 2000; i++) {
    kept.add(Parcel(7));
  }
  if (arguments.isEmpty) return;
  Timer.periodic(const Duration(milliseconds: 200), (_) => print('alive'));
}
