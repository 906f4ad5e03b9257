class Order {
  Order(this.next);
  final Order? next;
}

Order? kept;

void keep(int count) {
  for (var i = 0; i < count; i++) {
    kept = Order(kept);
  }
}
