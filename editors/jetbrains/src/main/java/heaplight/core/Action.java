package heaplight.core;

/** A menu item or a button. Its title is plain text, and its work does not block. */
public record Action(String title, Runnable work) {}
