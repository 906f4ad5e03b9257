name: shop
environment:
  sdk: ^3.7.0
dev_dependencies:
  test: any
