package io.backhaul.run;

import static io.backhaul.sql.store.Tables.EXCHANGE_BLOCK;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.delivery.Capture;
import io.backhaul.json.Records;
import io.backhaul.store.Store;
import io.backhaul.sync.Exchange;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jooq.impl.DSL;

/** A run's captured exchanges in the store: a line of JSON each, compressed many to a block. */
public final class Exchanges implements Capture.Sink {
  private static final int BLOCK_CHARACTERS = 256 << 10;

  /** Exchanges that have not been written yet, and the range of their rows' positions. */
  private static final class Block {
    final boolean failed;
    final StringBuilder lines = new StringBuilder();
    int first = Integer.MAX_VALUE;
    int last;

    Block(boolean failed) {
      this.failed = failed;
    }
  }

  private final Store store;
  private final Clock clock;
  private final String runId;
  private final Block[] open = {new Block(false), new Block(true)};

  public Exchanges(Store store, Clock clock, String runId) {
    this.store = store;
    this.clock = clock;
    this.runId = runId;
  }

  @Override
  public void keep(Exchange exchange, boolean failed) {
    String json = Records.write(exchange);
    int first = exchange.rows().stream().mapToInt(it -> it.from()).min().orElseThrow();
    int last = exchange.rows().stream().mapToInt(it -> it.to() - 1).max().orElseThrow();
    synchronized (this) {
      Block block = open[failed ? 1 : 0];
      // The range comes first, so that a reader can pass over most lines without parsing them.
      block.lines.append(first).append(' ').append(last).append(' ').append(json).append('\n');
      block.first = Math.min(block.first, first);
      block.last = Math.max(block.last, last);
    }
    write(take(BLOCK_CHARACTERS));
  }

  void flush() {
    write(take(1));
  }

  /** The exchanges that carried the row at this position, oldest first. */
  public List<Exchange> carrying(int position) {
    var b = EXCHANGE_BLOCK;
    List<Exchange> found = new ArrayList<>();
    try (var blocks =
        store
            .sql()
            .select(b.LINES)
            .from(b)
            .where(b.RUN_ID.eq(runId), b.FIRST_POSITION.le(position), b.LAST_POSITION.ge(position))
            .fetchLazy()) {
      for (var block : blocks) {
        inflate(block.value1())
            .lines()
            .map(line -> line.split(" ", 3))
            .filter(
                it -> Integer.parseInt(it[0]) <= position && position <= Integer.parseInt(it[1]))
            .map(it -> Records.read(it[2], Exchange.class))
            .filter(exchange -> exchange.carried(position))
            .forEach(found::add);
      }
    }
    // A split batch's parts can start within the same millisecond as it did.
    found.sort(
        Comparator.comparing(Exchange::startedAt)
            .thenComparing(it -> -it.size())
            .thenComparing(Exchange::attempt));
    return found;
  }

  private synchronized List<Block> take(int fewestCharacters) {
    List<Block> taken = new ArrayList<>();
    for (int kind = 0; kind < open.length; kind++) {
      if (open[kind].lines.length() >= fewestCharacters) {
        taken.add(open[kind]);
        open[kind] = new Block(open[kind].failed);
      }
    }
    return taken;
  }

  private void write(List<Block> blocks) {
    var b = EXCHANGE_BLOCK;
    for (Block block : blocks) {
      byte[] lines = deflate(block.lines.toString());
      store.write(
          sql ->
              sql.insertInto(b)
                  .set(b.ID, DSL.select(DSL.coalesce(DSL.max(b.ID), 0).plus(1)).from(b))
                  .set(b.RUN_ID, runId)
                  .set(b.FAILED, block.failed)
                  .set(b.FIRST_POSITION, block.first)
                  .set(b.LAST_POSITION, block.last)
                  .set(b.KEPT_AT, clock.millis())
                  .set(b.BYTES, lines.length)
                  .set(b.LINES, lines)
                  .execute());
    }
  }

  private static byte[] deflate(String text) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream out = new DeflaterOutputStream(packed, deflater, 8_192)) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deflater.end();
    }
    return packed.toByteArray();
  }

  private static String inflate(byte[] packed) {
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
