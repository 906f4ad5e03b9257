class Group {
  Group(this.entries, this.setUpAll, this.tearDownAll);

  final List<Object> entries;
  final Object? setUpAll;
  final Object? tearDownAll;
}
