package io.backhaul.plugins.postgres;

import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Says what a failure means to the person who set up the source. */
record Failures(Login login, String stateSchema) {
  static final String NOT_PERMITTED = "42501";
  static final String READ_ONLY = "25006";
  static final String CANCELED = "57014";

  /** What the server sent, if the failure came from there. */
  static Optional<ServerErrorMessage> report(SQLException failure) {
    return causes(failure, PSQLException.class)
        .flatMap(cause -> Stream.ofNullable(cause.getServerErrorMessage()))
        .findFirst();
  }

  /** The bare message. The server's details are left out, since they may quote whole rows. */
  static String said(SQLException failure) {
    return report(failure)
        .map(ServerErrorMessage::getMessage)
        .orElseGet(() -> String.valueOf(failure.getMessage()))
        .replaceFirst("\\.$", "");
  }

  static String withHint(SQLException failure) {
    return said(failure)
        + "."
        + report(failure).map(ServerErrorMessage::getHint).map(hint -> " " + hint).orElse("");
  }

  String explain(SQLException failure) {
    String state =
        report(failure)
            .map(ServerErrorMessage::getSQLState)
            .orElse(Objects.toString(failure.getSQLState(), ""));
    String said = said(failure);
    return switch (state) {
      case "28P01" ->
          "%s refused the password of user %s. Check the source's user and password."
              .formatted(server(), login.user());
      case "28000" ->
          "%s refused the login: %s. Check the source's user and ssl_mode, and the server's pg_hba.conf."
              .formatted(server(), said);
      case "3D000" ->
          "%s has no database %s. Check the source's database."
              .formatted(server(), login.database());
      case NOT_PERMITTED ->
          new Grants(login, stateSchema)
              .explain(said)
              .orElseGet(
                  () ->
                      "PostgreSQL refused user %s: %s Check its privileges, and those of the owner of any view that it reads."
                          .formatted(login.user(), withHint(failure)));
      case READ_ONLY ->
          "%s is read-only for user %s: %s. Backhaul keeps its state there, so connect to the primary, with default_transaction_read_only off."
              .formatted(server(), login.user(), said);
      case CANCELED, "55P03" ->
          said.contains("timeout")
              ? "PostgreSQL stopped a statement: %s. Allow more time with ALTER ROLE %s SET %s_timeout."
                  .formatted(
                      said, Names.sql(login.user()), state.equals(CANCELED) ? "statement" : "lock")
              : "PostgreSQL stopped a statement: %s. Run it again.".formatted(said);
      case "42P01", "42703" ->
          "PostgreSQL reports: %s Check the model against the database."
              .formatted(withHint(failure));
      case "54000" ->
          "PostgreSQL reports: %s.%s"
              .formatted(
                  said,
                  said.startsWith("row is too big")
                      ? " A row's values must fit in one page, where a long one takes 18 bytes. Map fewer columns, or gather some into one with jsonb_build_object."
                      : "");
      case "57P01", "57P02", "57P05", "25P03" -> lost(said);
      default ->
          report(failure).isEmpty()
              ? explainClient(failure, state, said)
              : "PostgreSQL reports: %s (SQLSTATE %s)".formatted(withHint(failure), state);
    };
  }

  private String explainClient(SQLException failure, String state, String said) {
    if (has(failure, UnknownHostException.class)) {
      return "The host of %s is unknown. Check the source's host.".formatted(server());
    }
    if (has(failure, ConnectException.class) || has(failure, NoRouteToHostException.class)) {
      return "%s refused the connection. Check the source's host and port, and that the server is running."
          .formatted(server());
    }
    if (has(failure, SocketTimeoutException.class)) {
      return "%s did not answer in time. Check the source's host, port and connect_timeout, and any firewall."
          .formatted(server());
    }
    if (has(failure, CertPathBuilderException.class)
        || has(failure, CertPathValidatorException.class)) {
      return "TLS with %s failed: its certificate has expired or is not from a trusted authority. Set the source's ssl_root_cert to that authority's PEM file."
          .formatted(server());
    }
    if (has(failure, GeneralSecurityException.class)
        || said.matches("(?s).*(SSL|certificate|hostname|key file).*")) {
      return "TLS with %s failed: %s. Check the source's ssl_mode, ssl_root_cert, ssl_cert and ssl_key."
          .formatted(server(), said);
    }
    if (state.equals("08004") && said.contains("password")) {
      return "%s wants a password for user %s. Set the source's password."
          .formatted(server(), login.user());
    }
    if (state.equals("08001") || state.equals("08004")) {
      return "Cannot connect to %s: %s. Check the source's settings.".formatted(server(), said);
    }
    return state.startsWith("08") ? lost(said) : "The PostgreSQL driver reports: " + said + ".";
  }

  private String lost(String said) {
    return "The connection to %s was lost: %s. Run it again once the server is reachable."
        .formatted(server(), said);
  }

  private String server() {
    return "PostgreSQL at " + login.server();
  }

  private static boolean has(SQLException failure, Class<? extends Throwable> type) {
    return causes(failure, type).findAny().isPresent();
  }

  private static <T extends Throwable> Stream<T> causes(Throwable failure, Class<T> type) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .filter(type::isInstance)
        .map(type::cast);
  }
}
