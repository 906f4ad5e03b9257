# The tests of each folder of runners/dart.
