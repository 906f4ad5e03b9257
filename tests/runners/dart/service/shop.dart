// Keeps two orders until it gets SIGUSR1.
import 'dart:io';

class Order {
  Order(this.id);
  final int id;
  late String note;
  // The VM cuts this between the halves of the emoji.
  final name = '${'a' * 127}😀';
  final place = (7, shelf: 'top');
}

class Shop {
  final orders = <String, List<Order>>{};
}

Shop? shop = Shop();

void main() {
  shop!.orders['late'] = [Order(1), Order(2)];
  ProcessSignal.sigusr1.watch().listen((_) {
    shop = null;
    print('closed');
  });
  print('open');
}
