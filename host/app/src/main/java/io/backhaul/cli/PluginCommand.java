package io.backhaul.cli;

import io.backhaul.plugin.PluginProject;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "plugin", description = "Write a plugin.", subcommands = PluginCommand.New.class)
@SuppressWarnings("NullAway.Init")
final class PluginCommand {
  private PluginCommand() {}

  @Command(name = "new", description = "Write a Maven project.", subcommands = Destination.class)
  static final class New {}

  @Command(name = "destination", description = "Write a destination's project, in the folder NAME.")
  static final class Destination extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "What a definition's type will say.")
    String name;

    @Option(names = "--in", paramLabel = "DIR", description = "Default: the current folder.")
    Path parent = Path.of("");

    @Override
    public Integer call() {
      if (!PluginProject.NAME.matcher(name).matches()) {
        err()
            .println(
                "Expected a name such as acme or acme-crm: up to 40 lower-case letters and digits, starting with a letter, with - or _ between words.");
        return ExitCode.BAD_USAGE;
      }
      Path folder = parent.resolve(name);
      if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
        err()
            .printf(
                "%s exists already. Choose another name, or another place with --in.%n",
                folder.toAbsolutePath());
        return ExitCode.BAD_USAGE;
      }
      new PluginProject(name, Main.class.getPackage().getImplementationVersion())
          .write(folder, Path.of(System.getProperty("backhaul.root"), "kit"));
      out()
          .printf(
              "Wrote %s. Run 'mvn package' there, and copy target/%s-destination-1.0.0.jar to the plugins folder of a home.%n",
              folder, name);
      return ExitCode.COMPLETED;
    }
  }
}
