package io.backhaul.cli;

import java.io.PrintWriter;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command's streams and surroundings. List each one in {@link Main}. */
abstract class Subcommand implements Callable<Integer> {
  @Spec
  @SuppressWarnings("NullAway.Init")
  CommandSpec spec;

  /** UTF-8, flushed by println. A failed write sets checkError, and fails the command. */
  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  final Map<String, String> environment() {
    return main().environment();
  }

  final Main main() {
    return (Main) spec.root().userObject();
  }
}
