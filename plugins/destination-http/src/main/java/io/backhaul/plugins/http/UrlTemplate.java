package io.backhaul.plugins.http;

import io.backhaul.spi.Mistakes;
import io.backhaul.spi.destination.Address;
import io.backhaul.spi.destination.Percent;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A path and query below the base address, which no value can lead out of or reshape. */
final class UrlTemplate {

  private static final Pattern ABSOLUTE = Pattern.compile("(?i)^https?:");

  private final String prefix;
  private final Template path;
  private final Template query;
  private final boolean deletes;
  private final @Nullable URI constant;

  /**
   * @param deletes whether an empty value is refused in the query too, where many APIs would take
   *     it for no filter at all
   */
  UrlTemplate(Address base, String typed, boolean deletes, Mistakes mistakes) {
    String text = typed.strip();
    if (ABSOLUTE.matcher(text).find()) {
      mistakes.add("expected a path such as /customers, which is added to base_url");
    }
    boolean atBase = text.isEmpty() || text.startsWith("?");
    Template whole = Template.parse(atBase || text.startsWith("/") ? text : "/" + text, mistakes);
    Address.checkFixedText(whole.fill(placeholder -> "x"), mistakes);

    List<String> literals = whole.literals().stream().map(Percent::encodeIllegal).toList();
    List<Placeholder> placeholders = whole.placeholders();
    int last = 0;
    while (last < placeholders.size() && !literals.get(last).contains("?")) {
      last++;
    }
    String shared = literals.get(last);
    int mark = shared.contains("?") ? shared.indexOf('?') : shared.length();
    List<String> before = new ArrayList<>(literals.subList(0, last));
    before.add(shared.substring(0, mark));
    List<String> after = new ArrayList<>(literals.subList(last, literals.size()));
    after.set(0, shared.substring(mark));

    this.prefix = atBase ? base.uri().toString() : base.prefix();
    this.path = new Template(before, placeholders.subList(0, last));
    this.query = new Template(after, placeholders.subList(last, placeholders.size()));
    this.deletes = deletes;
    this.constant = placeholders.isEmpty() ? URI.create(prefix + shared) : null;
  }

  List<Placeholder> placeholders() {
    return Stream.concat(path.placeholders().stream(), query.placeholders().stream()).toList();
  }

  /** Empty if it has placeholders. */
  Optional<URI> constant() {
    return Optional.ofNullable(constant);
  }

  URI fill(Values values) {
    if (constant != null) {
      return constant;
    }
    String filled = path.fill(placeholder -> encode(placeholder, values, true));
    if (Address.DOT_SEGMENT.matcher(filled).find()) {
      Placeholder dotted =
          path.placeholders().stream()
              .filter(
                  placeholder ->
                      Address.DOT_SEGMENT.matcher("/" + encode(placeholder, values, true)).find())
              .findFirst()
              .orElse(path.placeholders().get(0));
      throw new UnfitRowException(
          dotted, "makes . or .. a segment, which would lead to another address");
    }
    return URI.create(
        prefix + filled + query.fill(placeholder -> encode(placeholder, values, deletes)));
  }

  private static String encode(Placeholder placeholder, Values values, boolean needed) {
    String text = values.text(placeholder);
    if (needed && text.isEmpty()) {
      throw new UnfitRowException(
          placeholder, "is null or empty, so the address would not name this row");
    }
    return Percent.encode(text);
  }
}
