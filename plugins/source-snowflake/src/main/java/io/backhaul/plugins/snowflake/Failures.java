package io.backhaul.plugins.snowflake;

import static java.util.stream.Collectors.joining;

import io.backhaul.spi.source.Model;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says what a failure means to the person who set up the source. */
record Failures(Login login, String stateSchema) {
  static final int ALREADY_EXISTS = 2002;
  static final int MISSING = 2003;
  static final String CANCELED = "57014";

  private static final Pattern LINE = Pattern.compile("\\bline ([0-9]{1,9})");
  private static final Pattern OBJECT =
      Pattern.compile("(?i)(database|schema|table|view|object) '(.+?)'");

  String explain(SQLException failure) {
    String said = said(failure);
    return switch (failure.getErrorCode()) {
      case 390100 ->
          "Snowflake refused the password of %s. Check the source's user and password. Most accounts now need a private_key or a token instead."
              .formatted(login);
      case 390144 ->
          "Snowflake refused the key of %s. Check the source's account and user, that the user's RSA_PUBLIC_KEY belongs to this key, and this machine's clock."
              .formatted(login);
      case 390303, 390318, 394400 ->
          "Snowflake refused the token of %s: %s. Check that it has not expired."
              .formatted(login, said);
      case 390186, 390189 ->
          "Snowflake refused the role of %s: %s. %s"
              .formatted(
                  login,
                  said,
                  run("GRANT ROLE %s TO USER %s;".formatted(role(), login.named("USER"))));
      case 390111, 390112, 390114 ->
          "The session of %s has ended: %s. Run it again.".formatted(login, said);
      case 200045 ->
          "The source's private key cannot be used. Check that it is a whole RSA key, and that private_key_password is its password.";
      case 200015 ->
          "Cannot reach Snowflake at %s: %s. Check the source's account or url, and any firewall or proxy."
              .formatted(login.server(), said);
      case 606 ->
          "Snowflake has no warehouse for %s to use. Check the source's warehouse. %s"
              .formatted(login, run(grant("USAGE ON WAREHOUSE " + login.named("WAREHOUSE"))));
      case 625 ->
          "Too many runs were waiting to write to %s: %s. Stagger their schedules, or move some to a source with another state_schema."
              .formatted(stateSchema, said);
      case 630 ->
          "Snowflake stopped a statement: %s. Raise STATEMENT_TIMEOUT_IN_SECONDS, or use a larger warehouse."
              .formatted(said);
      case MISSING, 3001 -> "Snowflake reports: %s. %s".formatted(said, privilege(said));
      default -> "Snowflake reports: %s (error %s).".formatted(said, code(failure));
    };
  }

  /** A fault in the text of a model, with the lines that its author sees. */
  Optional<String> inModel(SQLException failure, Model model) {
    String said = said(failure);
    if (!(model instanceof Model.Query) || !LINE.matcher(said).find()) {
      return Optional.empty();
    }
    String placed =
        LINE.matcher(said).replaceAll(line -> "line " + (Integer.parseInt(line.group(1)) - 1));
    return Optional.of("The query fails: " + placed + ".");
  }

  String noDatabase() {
    String database = login.named("DATABASE");
    return "Snowflake shows %s no database %s. Check the source's database and role. %s"
        .formatted(login, database, run(grant("USAGE ON DATABASE " + database)));
  }

  /** Snowflake does not say whether an object is missing or only hidden from the role. */
  private String privilege(String said) {
    Matcher object = OBJECT.matcher(said);
    if (!object.find()) {
      return "Check the privileges of role " + role() + ".";
    }
    String kind = object.group(1).toUpperCase(Locale.ROOT);
    String name = object.group(2);
    boolean container = kind.equals("DATABASE") || kind.equals("SCHEMA");
    boolean ours =
        List.of(name.split("\\.")).contains(stateSchema) || said.contains("." + stateSchema + ".");
    String schema = login.named("DATABASE") + "." + stateSchema;
    if (container && (ours || !said.contains("does not exist"))) {
      return run(
          "CREATE TRANSIENT SCHEMA IF NOT EXISTS %s; %s"
              .formatted(schema, transfer("SCHEMA " + schema)));
    }
    if (ours) {
      // Owning a schema gives no right to what another role made in it.
      return run(
          Stream.of("TABLES", "VIEWS", "SEQUENCES")
              .map(kinds -> transfer("ALL " + kinds + " IN SCHEMA " + schema))
              .collect(joining(" ")));
    }
    String privilege =
        container ? "USAGE ON " + kind : kind.equals("VIEW") ? "SELECT ON VIEW" : "SELECT ON TABLE";
    return "Check the name, which needs quotes if it has lower-case letters. "
        + run(grant(privilege + " " + name));
  }

  /** Without the last words, Snowflake refuses as soon as any role has a privilege on it. */
  private String transfer(String objects) {
    return "GRANT OWNERSHIP ON %s TO ROLE %s COPY CURRENT GRANTS;".formatted(objects, role());
  }

  private String grant(String privilege) {
    return "GRANT " + privilege + " TO ROLE " + role() + ";";
  }

  private String role() {
    return login.named("ROLE");
  }

  private static String run(String statements) {
    return "As an administrator, run: " + statements;
  }

  private static String code(SQLException failure) {
    return failure.getErrorCode() == 0
        ? failure.getSQLState()
        : Integer.toString(failure.getErrorCode());
  }

  private static String said(SQLException failure) {
    return String.valueOf(failure.getMessage())
        .replaceAll("\\s+", " ")
        .strip()
        .replaceFirst("\\.+$", "");
  }
}
