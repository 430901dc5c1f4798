package io.backhaul.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.fakes.salesforce.FakeSalesforce;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The README and the pages in docs. */
class ManualTest {
  private static final Path CHECKOUT = Path.of(System.getProperty("backhaul.checkout"));

  /** The first keys of Prometheus's and Kubernetes's files. */
  private static final Set<String> NOT_OURS = Set.of("scrape_configs", "apiVersion");

  /** What a page may refer to without defining it. */
  private static final String GIVEN =
      """
      sources:
        warehouse: {type: postgres, host: db.example.com, database: analytics, user: backhaul}
      destinations:
        app: {type: http, base_url: "https://api.example.com"}
        crm: {type: hubspot, auth: {key: secret}}
      connections:
        customers: {source: warehouse, destination: app, table: customers, primary_key: id,
                    target: {upsert: {path: /customers}}}
      """;

  private static Rig rig;

  @BeforeAll
  static void open() {
    rig = new Rig();
  }

  @AfterAll
  static void close() throws IOException {
    rig.close();
  }

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(CHECKOUT.resolve("docs"))) {
      return Stream.concat(Stream.of(CHECKOUT.resolve("README.md")), docs.sorted())
          .filter(it -> it.toString().endsWith(".md"))
          .toList();
    }
  }

  static Stream<Path> pagesWithYaml() throws IOException {
    return pages().stream().filter(page -> !blocks(page, "yaml").isEmpty());
  }

  static List<String> sql(String page) {
    return blocks(CHECKOUT.resolve("docs").resolve(page), "sql");
  }

  private static List<String> blocks(Path page, String language) {
    return found("(?s)```" + language + "\n(.*?) *```", page)
        .map(it -> it.group(1).stripIndent())
        .toList();
  }

  @ParameterizedTest
  @MethodSource("pagesWithYaml")
  void eachYamlExampleAppliesOnTopOfThoseBeforeIt(Path page) throws IOException {
    Object file = yaml(GIVEN);
    for (String example : blocks(page, "yaml")) {
      if (yaml(example) instanceof Map<?, ?> keys
          && !NOT_OURS.contains(keys.keySet().iterator().next())) {
        file = merged(file, keys);
      }
      String text = new Dump(DumpSettings.builder().build()).dumpToString(file);
      Path saved = Files.writeString(rig.folder.resolve("example.yaml"), text);

      assertThat(rig.host().definitions().apply(saved, variables(text))).as(example).isNotEmpty();
    }
    rig.loseHome();
  }

  /**
   * {@link PrivilegesTest} and {@link WarehouseTablesTest} run them. Snowflake's needs an account.
   */
  @Test
  void theSqlRecipesAreOnThePagesThatTestsRun() throws IOException {
    assertThat(pages().stream().filter(page -> !blocks(page, "sql").isEmpty()))
        .map(page -> page.getFileName().toString())
        .containsExactly("postgres.md", "snowflake.md", "warehouse-tables.md");
  }

  @ParameterizedTest
  @MethodSource("pages")
  void eachLinkLeadsToAFileAndAHeading(Path page) {
    for (MatchResult link : found("\\]\\((?!https?:)([^)#]*)#?([^)]*)\\)", page).toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (!link.group(2).isEmpty()) {
        assertThat(found("(?m)^#+ (.*)", target).map(it -> anchor(it.group(1))))
            .as(link.group())
            .contains(link.group(2));
      }
    }
  }

  @Test
  void theReadmeLinksToEveryPage() throws IOException {
    assertThat(Files.readString(CHECKOUT.resolve("README.md")))
        .contains(pages().stream().skip(1).map(it -> "(docs/" + it.getFileName() + ")").toList());
  }

  /** Whatever names its type or its source is whole, and replaces what was there. */
  private static Object merged(Object earlier, Object later) {
    if (earlier instanceof Map<?, ?> old
        && later instanceof Map<?, ?> keys
        && !keys.containsKey("type")
        && !keys.containsKey("source")) {
      Map<Object, Object> all = new LinkedHashMap<>(old);
      keys.forEach((key, value) -> all.merge(key, value, ManualTest::merged));
      return all;
    }
    return later;
  }

  private static Map<String, String> variables(String text) {
    Map<String, String> values = new HashMap<>();
    Pattern.compile("\\$\\{(\\w+)}")
        .matcher(text)
        .results()
        .map(it -> it.group(1))
        .forEach(name -> values.put(name, valueOf(name)));
    return values;
  }

  private static String valueOf(String variable) {
    if (variable.equals("WAREHOUSE_URL")) {
      return "postgres://backhaul@db.example.com/analytics";
    } else if (variable.endsWith("_PRIVATE_KEY")) {
      return FakeSalesforce.privateKey();
    }
    return variable.endsWith("_URL") ? "https://example.com/hook" : "a-secret";
  }

  private static Object yaml(String text) {
    return new Load(LoadSettings.builder().build()).loadFromString(text);
  }

  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  private static Stream<MatchResult> found(String pattern, Path page) {
    return Pattern.compile(pattern).matcher(Rig.io(() -> Files.readString(page))).results();
  }
}
