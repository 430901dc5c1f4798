package io.backhaul.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** The hardware and the JVM, for the report's head. */
final class Machine {
  private Machine() {}

  static String describe() throws IOException {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return "%d cores of %s, %.0f GB, %s %s, Java %s; load %.1f at the start"
        .formatted(
            system.getAvailableProcessors(),
            processor(system.getArch()),
            system.getTotalMemorySize() / (double) (1 << 30),
            system.getName(),
            system.getVersion(),
            Runtime.version(),
            system.getSystemLoadAverage());
  }

  private static String processor(String architecture) throws IOException {
    Path linux = Path.of("/proc/cpuinfo");
    return !Files.exists(linux)
        ? architecture
        : Files.readAllLines(linux).stream()
            .filter(line -> line.startsWith("model name"))
            .map(line -> line.substring(line.indexOf(':') + 1).strip())
            .findFirst()
            .orElse(architecture);
  }
}
