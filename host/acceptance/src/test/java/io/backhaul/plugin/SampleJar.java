package io.backhaul.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.Rig;
import io.backhaul.spi.Spi;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles and packages a destination plugin whose write runs the statements it is given. */
public final class SampleJar {
  private static final String SOURCE =
      """
      package sample;
      import io.backhaul.spi.*;
      import io.backhaul.spi.destination.*;
      import java.util.*;
      @org.pf4j.Extension
      public class Sample implements DestinationType, Destination, Target {
        public Sample() { %s }
        public String name() { return "%s"; }
        public List<Setting> settings() { return List.of(); }
        public List<Setting> targetSettings() { return List.of(); }
        public Destination configure(Settings settings) { return this; }
        public String check(Http http) { return ""; }
        public Target target(Settings settings) { return this; }
        public Map<String, String> identity() { return Map.of(); }
        public Set<Operation> operations() { return %s; }
        public int batchRows() { return Integer.getInteger("sample.batch", 1); }
        public List<Request> preview(List<Change> batch, RunContext run) { return List.of(); }
        public Outcomes write(List<Change> batch, Http http, RunContext run) {
          try { %s } catch (Exception e) { return Sample.<RuntimeException>sneak(e); }
        }
        @SuppressWarnings("unchecked")
        static <E extends Exception> Outcomes sneak(Exception e) throws E { throw (E) e; }
        static Outcomes post(String url, List<Change> batch, Http http) {
          return Outcomes.of(http.send(
              Request.json("POST", java.net.URI.create(url), batch.get(0).json())));
        }
        static int recurse() { return recurse() + 1; }
        static void hangWhile(String property) {
          while (Boolean.getBoolean(property)) {
            System.setProperty(property + ".reached", "true");
            try { Thread.sleep(20); } catch (InterruptedException ignored) {}
          }
        }
        %s
        String answer() { %s }
        static boolean sees(String name) {
          try { return Class.forName(name) != null; } catch (ClassNotFoundException e) { return false; }
        }
        public interface Greeting { String text(); }
        public static class Hello implements Greeting { public String text() { return "hello"; } }
        public static class Broken extends org.pf4j.Plugin {
          public void start() { throw new IllegalStateException("no licence"); }
        }
      }
      """;

  private final Manifest manifest = new Manifest();
  private final Map<String, byte[]> entries = new LinkedHashMap<>();
  private String type;
  private String constructor = "";
  private String operations = "EnumSet.allOf(Operation.class)";
  private String write = "return new Outcomes.Refused(\"\", answer());";
  private String members = "";
  private String answer = "return \"\";";

  public SampleJar(String id) {
    type = id;
    with("Manifest-Version", "1.0")
        .with("Plugin-Id", id)
        .with("Plugin-Version", "1.0.0")
        .with("Plugin-Requires", Spi.VERSION);
  }

  /** A file that sends the rig's customers to a destination of this type, one at a time. */
  public static Path definitions(Rig rig, String type, String keys) throws IOException {
    Path file = rig.file("concurrency: 1", Rig.TABLE + keys);
    return Files.writeString(
        file,
        Files.readString(file)
            .replace("type: http", "type: " + type)
            .replaceAll(" *base_url.*\n", ""));
  }

  static Path bundled(String id) throws IOException {
    try (Stream<Path> jars = Files.list(Rig.DISTRIBUTION.resolve("plugins"))) {
      return jars.filter(it -> it.getFileName().toString().startsWith(id)).findAny().orElseThrow();
    }
  }

  public SampleJar with(String attribute, String value) {
    manifest.getMainAttributes().putValue(attribute, value);
    return this;
  }

  public SampleJar giving(String name) {
    type = name;
    return this;
  }

  public SampleJar constructing(String statements) {
    constructor = statements;
    return this;
  }

  SampleJar answering(String statements) {
    answer = statements;
    return this;
  }

  public SampleJar writing(String statements) {
    write = statements;
    return this;
  }

  public SampleJar withoutDeletes() {
    operations = "Set.of(Operation.INSERT, Operation.UPDATE)";
    return this;
  }

  SampleJar declaring(String code) {
    members = code;
    return this;
  }

  /** Takes in another plugin's classes. */
  SampleJar including(Path other) throws IOException {
    try (JarFile jar = new JarFile(other.toFile())) {
      for (JarEntry entry : jar.stream().filter(it -> !it.getName().startsWith("META")).toList()) {
        entries.put(entry.getName(), jar.getInputStream(entry).readAllBytes());
      }
    }
    return this;
  }

  SampleJar holding(String entry, String text) {
    entries.put(entry, text.getBytes(UTF_8));
    return this;
  }

  SampleJar bundling(Class<?>... classes) throws IOException {
    for (Class<?> bundled : classes) {
      String entry = bundled.getName().replace('.', '/') + ".class";
      try (InputStream bytes = bundled.getResourceAsStream("/" + entry)) {
        entries.put(entry, bytes.readAllBytes());
      }
    }
    return this;
  }

  public void writeTo(Path jar) throws IOException {
    Path work = Files.createDirectories(jar.resolveSibling(jar.getFileName() + ".build"));
    Path source =
        Files.writeString(
            work.resolve("Sample.java"),
            SOURCE.formatted(constructor, type, operations, write, members, answer));
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                null,
                "-d",
                work.toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "-processor",
                "org.pf4j.processor.ExtensionAnnotationProcessor",
                source.toString());
    assertThat(status).isZero();
    try (Stream<Path> files = Files.walk(work)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        entries.putIfAbsent(
            work.relativize(file).toString().replace('\\', '/'), Files.readAllBytes(file));
      }
    }
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        out.putNextEntry(new JarEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
  }
}
