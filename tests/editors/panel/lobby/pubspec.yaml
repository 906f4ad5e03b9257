name: lobby
environment:
  sdk: ^3.0.0
