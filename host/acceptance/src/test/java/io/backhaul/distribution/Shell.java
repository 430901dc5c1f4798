package io.backhaul.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.Launched;
import io.backhaul.acceptance.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Runs what a user would type in bash. */
record Shell(Path folder, Map<String, String> variables) {
  /** Expects every command to succeed, and gives what they wrote to either stream. */
  String run(String script) throws IOException {
    Path log = Files.createTempFile(folder, "shell", ".log");
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-ec", script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().putAll(variables);
    Process process = builder.start();
    try {
      Rig.Output output = new Launched(process, log, log).finish();
      assertThat(output.code()).as(output.out()).isZero();
      return output.out();
    } finally {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
    }
  }
}
