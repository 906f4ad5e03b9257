enum Timeout { none }
