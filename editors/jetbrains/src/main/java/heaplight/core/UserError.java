package heaplight.core;

/** Its message gives the cause and the next step. */
final class UserError extends RuntimeException {
  private static final long serialVersionUID = 1;

  UserError(String message) {
    super(message);
  }
}
