package io.backhaul.delivery;

import io.backhaul.sync.OwedRow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;

/** Cuts a stream of rows into batches, and passes small ones on several at a time. */
final class Batcher {
  private static final int CHUNK_BYTES = 256 << 10;

  private final int mostRows;
  private final int mostBytes;
  private final ObjLongConsumer<List<List<OwedRow>>> next;
  private List<List<OwedRow>> chunk = new ArrayList<>();
  private List<OwedRow> batch = new ArrayList<>();
  private long batchBytes;
  private long chunkWeight;

  Batcher(int mostRows, int mostBytes, ObjLongConsumer<List<List<OwedRow>>> next) {
    this.mostRows = mostRows;
    this.mostBytes = mostBytes;
    this.next = next;
  }

  void add(OwedRow row) {
    // A row that is known to be bad would get its batch refused, so it travels with its own kind.
    if (!batch.isEmpty()
        && (batchBytes + row.json().length > mostBytes
            || batch.get(0).trouble() != row.trouble())) {
      endBatch();
    }
    batch.add(row);
    batchBytes += row.json().length;
    chunkWeight += row.weight();
    if (batch.size() == mostRows) {
      endBatch();
    }
  }

  void finish() {
    if (!batch.isEmpty()) {
      endBatch();
    }
    if (!chunk.isEmpty()) {
      endChunk();
    }
  }

  private void endBatch() {
    chunk.add(batch);
    batch = new ArrayList<>(batch.size());
    batchBytes = 0;
    if (chunkWeight >= CHUNK_BYTES) {
      endChunk();
    }
  }

  private void endChunk() {
    next.accept(chunk, chunkWeight);
    chunk = new ArrayList<>();
    chunkWeight = 0;
  }
}
