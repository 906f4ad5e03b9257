class Cargo {}
