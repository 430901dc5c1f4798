package io.backhaul.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Turns Ctrl-C and SIGTERM into a request. The command then ends in its own way, and the process
 * exits with the command's code rather than the signal's.
 */
final class Signals implements AutoCloseable {
  private static final CompletableFuture<Integer> EXIT_CODE = new CompletableFuture<>();
  private static final int GRACE_SECONDS = 60;

  private final Thread hook;

  private Signals(Thread hook) {
    this.hook = hook;
  }

  /** Until it is closed, a signal runs this. */
  static Signals handle(Runnable request) {
    Thread hook =
        new Thread(
            () -> {
              request.run();
              Runtime.getRuntime()
                  .halt(
                      EXIT_CODE
                          .completeOnTimeout(ExitCode.FAILED, GRACE_SECONDS, TimeUnit.SECONDS)
                          .join());
            },
            "signal");
    Runtime.getRuntime().addShutdownHook(hook);
    return new Signals(hook);
  }

  static void exit(int code) {
    EXIT_CODE.complete(code);
    System.exit(code);
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException signalled) {
      // The hook is running, and waits for the exit code.
    }
  }
}
