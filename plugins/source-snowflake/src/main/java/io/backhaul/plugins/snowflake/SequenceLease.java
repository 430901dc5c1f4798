package io.backhaul.plugins.snowflake;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A lease kept in metadata, which Snowflake changes without a warehouse. Each holder creates a
 * sequence numbered one above the last, which only one contender can do, and keeps in its comment
 * the time, by Snowflake's clock, at which it expires. The holder gives up a third of the timeout
 * sooner.
 */
final class SequenceLease implements Lease {
  private static final int BEATS_PER_TIMEOUT = 6;
  private static final int ASKS_PER_TIMEOUT = 12;
  private static final long RELEASE_WAIT_SECONDS = 5;

  private record Term(long number, long expires) {}

  private final SnowflakeSource source;
  private final Duration timeout;
  private final String prefix;
  private final Map<String, String> labels = new ConcurrentHashMap<>();
  private final CountDownLatch closing = new CountDownLatch(1);
  private final CountDownLatch ended = new CountDownLatch(1);
  private Optional<Connection> connection = Optional.empty();
  private long number;

  /** Snowflake's clock less ours, in milliseconds. It errs ahead, which can only delay others. */
  private long offset;

  private volatile long validUntil;
  private volatile boolean lost;

  private SequenceLease(SnowflakeSource source, String name) {
    this.source = source;
    timeout = source.leaseTimeout();
    prefix = "LEASE_" + name.toUpperCase(Locale.ROOT) + "_";
    labels.put("connection", name);
  }

  static Optional<Lease> tryTake(SnowflakeSource source, String name) throws SQLException {
    SequenceLease lease = new SequenceLease(source, name);
    if (source.refusals().stands(lease.identity())) {
      return Optional.empty();
    }
    boolean taken = false;
    try {
      taken = lease.take();
    } finally {
      if (!taken) {
        lease.hangUp();
      }
    }
    if (!taken) {
      source.refusals().add(lease.identity(), lease.timeout.dividedBy(ASKS_PER_TIMEOUT));
      return Optional.empty();
    }
    Thread heartbeat = new Thread(lease::renewUntilClosed, "backhaul " + name + " lease");
    heartbeat.setDaemon(true);
    heartbeat.start();
    return Optional.of(lease);
  }

  @Override
  public boolean held() {
    if (millis() - validUntil >= 0) {
      lost = true;
    }
    return !lost;
  }

  @Override
  public void serve(String runId) {
    labels.put("run", runId);
  }

  @Override
  public Session open() throws SQLException {
    if (!held()) {
      throw new SQLException("the run's lease has lapsed", "08003");
    }
    return new SnowflakeSession(source.login().connect(labels), source.failures());
  }

  @Override
  public void close() {
    lost = true;
    closing.countDown();
    // A canceled run closes its lease on an interrupted thread, and must still wait to free it.
    boolean interrupted = Thread.interrupted();
    try {
      if (ended.await(RELEASE_WAIT_SECONDS, TimeUnit.SECONDS)) {
        source.refusals().lift(identity());
      }
    } catch (InterruptedException again) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean take() throws SQLException {
    connection = Optional.of(source.connectWithSchema(labels));
    long asked = millis();
    String clock = "select date_part(epoch_millisecond, current_timestamp)";
    long now = Statements.query(connected(), clock, row -> row.getLong(1)).get(0);
    offset = now - asked;
    List<Term> earlier = terms();
    if (earlier.stream().anyMatch(term -> term.expires() > now)) {
      return false;
    }
    number = earlier.stream().mapToLong(Term::number).max().orElse(0) + 1;
    long started = millis();
    try {
      execute("create sequence " + sequence(number) + comment(expiry(started)));
    } catch (SQLException failure) {
      if (failure.getErrorCode() == Failures.ALREADY_EXISTS) {
        return false;
      }
      throw failure;
    }
    // A slow contender may have used a number that a later holder had already dropped.
    if (terms().stream().anyMatch(term -> term.number() > number)) {
      execute("drop sequence if exists " + sequence(number));
      return false;
    }
    for (Term term : earlier) {
      execute("drop sequence if exists " + sequence(term.number()));
    }
    validUntil = started + validity();
    return true;
  }

  private List<Term> terms() throws SQLException {
    String show =
        "show sequences like %s in schema %s"
            .formatted(Names.literal(prefix + "%"), Names.quoted(source.stateSchema()));
    Pattern ours = Pattern.compile(Pattern.quote(prefix) + "([0-9]{1,18}) ([0-9]{1,18})");
    return Statements.query(
            connected(),
            show,
            row -> ours.matcher(row.getString("name") + " " + row.getString("comment")))
        .stream()
        .filter(Matcher::matches)
        .map(term -> new Term(Long.parseLong(term.group(1)), Long.parseLong(term.group(2))))
        .toList();
  }

  private void renewUntilClosed() {
    try {
      while (!closing.await(timeout.toNanos() / BEATS_PER_TIMEOUT, NANOSECONDS) && held()) {
        long started = millis();
        if (expireAt(expiry(started)) && held()) {
          validUntil = started + validity();
        }
      }
      // Requests may be on their way until the host has closed the lease, even one that is lost.
      if (closing.getCount() == 0) {
        expireAt(0);
      }
    } catch (InterruptedException e) {
      lost = true;
    } finally {
      ended.countDown();
      hangUp();
    }
  }

  /** After a failure, such as a session that has expired, the next beat signs in again. */
  private boolean expireAt(long time) {
    try {
      execute("alter sequence " + sequence(number) + " set" + comment(time));
      return true;
    } catch (SQLException | SyncException failure) {
      if (failure instanceof SQLException said && said.getErrorCode() == Failures.MISSING) {
        lost = true;
      }
      hangUp();
      return false;
    }
  }

  private void execute(String sql) throws SQLException {
    Statements.execute(connected(), sql);
  }

  private Connection connected() throws SQLException {
    if (connection.isEmpty()) {
      connection = Optional.of(source.login().connect(labels));
    }
    return connection.get();
  }

  private void hangUp() {
    connection.ifPresent(Statements::hangUp);
    connection = Optional.empty();
  }

  private String identity() {
    Login login = source.login();
    return String.join(" ", login.server(), login.named("DATABASE"), source.stateSchema(), prefix);
  }

  private String sequence(long term) {
    return Names.quoted(source.stateSchema()) + "." + Names.quoted(prefix + term);
  }

  private long expiry(long started) {
    return started + offset + timeout.toMillis();
  }

  private long validity() {
    return timeout.toMillis() * 2 / 3;
  }

  private static String comment(long expires) {
    return " comment = '" + expires + "'";
  }

  private static long millis() {
    return NANOSECONDS.toMillis(System.nanoTime());
  }
}
