package heaplight.core;

import java.nio.file.Path;

/** A line of a file, from 1, as the daemon counts. */
public record SourceLine(Path file, int line) {}
