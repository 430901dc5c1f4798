package io.backhaul.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Spi;
import io.backhaul.spi.SyncException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import org.apache.commons.io.IOUtils;
import org.apache.commons.text.StringSubstitutor;

/** The Maven project from which the author of a destination starts. */
public final class PluginProject {
  public static final Pattern NAME = Pattern.compile("(?=.{1,40}$)[a-z][a-z0-9]*([_-][a-z0-9]+)*");

  private final String javaPackage;
  private final String javaClass;
  private final StringSubstitutor filler;

  /** The name matches {@link #NAME}. The version is Backhaul's. */
  public PluginProject(String name, String version) {
    String word = name.replace('-', '_');
    javaPackage = SourceVersion.isKeyword(word) ? word + "_" : word;
    javaClass =
        Pattern.compile("(?:^|_)(.)")
                .matcher(word)
                .replaceAll(first -> first.group(1).toUpperCase(Locale.ROOT))
            + "Plugin";
    filler =
        new StringSubstitutor(
            Map.of(
                "name", name,
                "package", javaPackage,
                "class", javaClass,
                "version", version,
                "spi", Spi.VERSION),
            "{{",
            "}}");
  }

  /** Creates the folder, with a copy of the distribution's kit in it. */
  public void write(Path folder, Path kit) {
    String source = "src/%s/java/com/example/" + javaPackage + "/" + javaClass + "%s.java";
    Map<String, String> files =
        Map.of(
            "pom.xml", "pom.xml",
            "README.md", "README.md",
            "gitignore", ".gitignore",
            "Type.java", source.formatted("main", ""),
            "Test.java", source.formatted("test", "Test"));
    try (Stream<Path> kitFiles = Files.walk(kit)) {
      Files.createDirectory(folder);
      for (var file : files.entrySet()) {
        String template =
            IOUtils.resourceToString("/plugin-project/" + file.getKey() + ".template", UTF_8);
        save(folder.resolve(file.getValue()), filler.replace(template).getBytes(UTF_8));
      }
      for (Path file : kitFiles.filter(Files::isRegularFile).toList()) {
        // Not Files.copy, which would keep the modes of a read-only installation.
        save(folder.resolve("kit").resolve(kit.relativize(file)), Files.readAllBytes(file));
      }
    } catch (IOException e) {
      throw new SyncException(
          "Cannot write the project to %s (%s). Choose a writable place with --in."
              .formatted(folder, e),
          e);
    }
  }

  private static void save(Path file, byte[] content) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, content);
  }
}
