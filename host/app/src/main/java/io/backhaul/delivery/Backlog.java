package io.backhaul.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.backhaul.json.Records;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Operation;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.Trail;
import io.backhaul.threads.Stop;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Batches that have been read and not yet sent. When memory is full the reader waits, for a while.
 * After that the rest goes to a file, so a slow destination never holds a warehouse query open.
 */
final class Backlog implements AutoCloseable {
  /** Small, since each collection of young objects copies all of it while the requests wait. */
  private static final long MEMORY_BYTES = 2 << 20;

  /** Some batches: in memory, or at an offset of the file. */
  private record Chunk(List<List<OwedRow>> batches, long weight, long offset) {}

  private final Deque<Chunk> chunks = new ArrayDeque<>();
  private final Deque<List<OwedRow>> head = new ArrayDeque<>();
  private final Path folder;
  private final Operation operation;
  private final long patientUntil;
  private @Nullable FileChannel file;
  private long inMemory;

  Backlog(Path folder, Operation operation, Duration patience) {
    this.folder = folder;
    this.operation = operation;
    patientUntil = System.nanoTime() + patience.toNanos();
  }

  synchronized void add(List<List<OwedRow>> batches, long weight, Stop stop) {
    while (inMemory >= MEMORY_BYTES && patientUntil - System.nanoTime() > 0) {
      stop.await(this, Long.MAX_VALUE);
    }
    stop.check();
    if (inMemory < MEMORY_BYTES) {
      inMemory += weight;
      chunks.add(new Chunk(batches, weight, -1));
      return;
    }
    try {
      chunks.add(new Chunk(List.of(), 0, write(batches)));
    } catch (IOException e) {
      throw failed(e);
    }
  }

  synchronized Optional<List<OwedRow>> poll() {
    if (head.isEmpty() && !chunks.isEmpty()) {
      Chunk chunk = chunks.remove();
      inMemory -= chunk.weight();
      notifyAll();
      try {
        head.addAll(chunk.offset() < 0 ? chunk.batches() : read(chunk.offset()));
      } catch (IOException e) {
        throw failed(e);
      }
    }
    return Optional.ofNullable(head.poll());
  }

  synchronized boolean isEmpty() {
    return head.isEmpty() && chunks.isEmpty();
  }

  @Override
  public synchronized void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw failed(e);
    }
  }

  @SuppressWarnings("EnumOrdinal") // The file lasts no longer than the process.
  private long write(List<List<OwedRow>> batches) throws IOException {
    long offset = file().size();
    var out =
        new DataOutputStream(
            new BufferedOutputStream(Channels.newOutputStream(file().position(offset)), 1 << 16));
    out.writeInt(batches.size());
    for (List<OwedRow> batch : batches) {
      out.writeInt(batch.size());
      for (OwedRow row : batch) {
        out.writeInt(row.position());
        writeBytes(out, row.key().getBytes(UTF_8));
        out.writeBoolean(row.mayExist());
        out.writeByte(row.trouble().ordinal());
        writeBytes(out, row.json());
        writeBytes(out, row.trail().map(Records::write).orElse("").getBytes(UTF_8));
      }
    }
    out.flush();
    return offset;
  }

  private List<List<OwedRow>> read(long offset) throws IOException {
    var in =
        new DataInputStream(
            new BufferedInputStream(Channels.newInputStream(file().position(offset)), 1 << 16));
    OwedRow.Trouble[] troubles = OwedRow.Trouble.values();
    List<List<OwedRow>> batches = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      List<OwedRow> batch = new ArrayList<>();
      for (int rows = in.readInt(); rows > 0; rows--) {
        batch.add(
            new OwedRow(
                in.readInt(),
                new String(readBytes(in), UTF_8),
                operation,
                in.readBoolean(),
                troubles[in.readByte()],
                readBytes(in),
                trail(readBytes(in))));
      }
      batches.add(batch);
    }
    return batches;
  }

  private static Optional<Trail> trail(byte[] json) {
    return json.length == 0
        ? Optional.empty()
        : Optional.of(Records.read(new String(json, UTF_8), Trail.class));
  }

  private FileChannel file() throws IOException {
    if (file == null) {
      // On Unix this unlinks it at once, so that not even a killed process leaves rows on disk.
      file =
          FileChannel.open(Files.createTempFile(folder, "rows", ""), READ, WRITE, DELETE_ON_CLOSE);
    }
    return file;
  }

  private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(DataInputStream in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }

  private SyncException failed(IOException e) {
    return new SyncException(
        "Cannot keep rows in %s while the destination catches up: %s. Free some space there."
            .formatted(folder, e.getMessage()),
        e);
  }
}
