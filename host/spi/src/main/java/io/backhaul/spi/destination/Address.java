package io.backhaul.spi.destination;

import io.backhaul.spi.Mistakes;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An http or https URL that a user gave. It is normalised, so that spellings of one address are
 * equal.
 *
 * @param origin the scheme, the host, and the port unless it is the usual one
 * @param rest the path and the query, encoded
 */
public record Address(String origin, String rest) {
  // Not java.net.URI, which finds no host in a name with an underscore, as containers often have.
  private static final Pattern URL =
      Pattern.compile("(?is)(https?)://(\\[[0-9a-f:.]+]|[a-z0-9._-]+)(?::([0-9]{1,5}))?([/?#].*)?");
  private static final Pattern WITH_LOGIN = Pattern.compile("^[^/]*//[^/?#]*@");

  /** Servers differ in whether they decode a slash, or drop ;parameters, before resolving dots. */
  public static final Pattern DOT_SEGMENT =
      Pattern.compile("(?i)(/|%2F|%5C)(\\.|%2E){1,2}($|/|%2F|%5C|;|%3B)");

  private static final Address INVALID = new Address("http://invalid", "");

  /** No message repeats the text, which may hold a password. */
  public static Address parse(String text, Mistakes mistakes) {
    Matcher url = URL.matcher(text.strip());
    if (!url.matches()) {
      mistakes.add(
          WITH_LOGIN.matcher(text).find()
              ? "must not hold a user name or password. Put them under auth"
              : "expected an http or https address, such as https://api.example.com/v1");
      return INVALID;
    }
    String scheme = url.group(1).toLowerCase(Locale.ROOT);
    int usualPort = scheme.equals("https") ? 443 : 80;
    int port = url.group(3) == null ? usualPort : Integer.parseInt(url.group(3));
    String host = url.group(2).toLowerCase(Locale.ROOT);
    String origin = scheme + "://" + host + (port == usualPort ? "" : ":" + port);
    if (port < 1 || port > 65_535 || !isUri(origin)) {
      mistakes.add("expected a valid host, and a port from 1 to 65535");
      return INVALID;
    }
    String rest = url.group(4) == null ? "" : url.group(4);
    checkFixedText(rest, mistakes);
    return new Address(origin, Percent.encodeIllegal(rest));
  }

  public static void checkFixedText(String pathAndQuery, Mistakes mistakes) {
    if (pathAndQuery.contains("#")) {
      mistakes.add("must not hold #, as nothing after it is sent. Write %23 for the character");
    }
    if (pathAndQuery.contains("{") || pathAndQuery.contains("}")) {
      mistakes.add(
          "has a brace that is not part of a placeholder. A target's path takes ones such as {{ key }}");
    }
    if (DOT_SEGMENT.matcher(Percent.encodeIllegal(pathAndQuery).split("\\?", 2)[0]).find()) {
      mistakes.add("must not have . or .. as a segment");
    }
  }

  public URI uri() {
    return URI.create(origin + rest);
  }

  /** Without trailing slashes, ready for a path to follow. */
  public String prefix() {
    int end = rest.length();
    while (end > 0 && rest.charAt(end - 1) == '/') {
      end--;
    }
    return origin + rest.substring(0, end);
  }

  private static boolean isUri(String text) {
    try {
      return new URI(text).isAbsolute();
    } catch (URISyntaxException malformed) {
      return false;
    }
  }
}
