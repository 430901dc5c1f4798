package io.backhaul.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.source.JsonBuffer;
import io.backhaul.spi.source.Row;
import io.backhaul.spi.source.UnfitValueException;
import io.backhaul.sync.OwedRow;
import io.backhaul.warehouse.Layout.Mapped;
import io.backhaul.warehouse.Layout.Slot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes row versions as their mapped JSON, one at a time, and holds the latest. */
public final class Payload {
  private static final byte[] NULL = "null".getBytes(UTF_8);
  private static final byte[] EMPTY = "{}".getBytes(UTF_8);

  /** A field: the text before its value, and where the value is for versions of each age. */
  private static final class Step {
    final int field;
    final byte[] before;
    final byte[] constant;
    final int[] columns;
    final long[] since;

    Step(int field, byte[] before, Mapped mapped, Map<Slot, Integer> positions) {
      this.field = field;
      this.before = before;
      constant = mapped.constant().map(json -> json.getBytes(UTF_8)).orElse(NULL);
      List<Slot> slots = mapped.column().map(Layout.Stored::slots).orElse(List.of());
      columns = slots.stream().mapToInt(slot -> positions.getOrDefault(slot, -1)).toArray();
      since = slots.stream().mapToLong(slot -> Columns.firstId(slot.since())).toArray();
    }
  }

  /** A field that is left out where it is null, and the length of its name and colon. */
  private record Skippable(int number, int labelBytes) {}

  /** From the last to the first, so that cutting one out moves none that is still to come. */
  private final List<Skippable> skippable = new ArrayList<>();

  private final List<Mapped> fields;
  private final Map<Slot, Integer> positions = new HashMap<>();
  private final List<Step> steps = new ArrayList<>();
  private final byte[] ending;
  private final JsonBuffer out = new JsonBuffer(OwedRow.MAX_BYTES);
  private final int[] starts;
  private final int[] ends;
  private byte[] json = EMPTY;
  private @Nullable String unfit;

  /** The rows to be read have the layout's payload slots from this column on. */
  Payload(Layout layout, int firstColumn) {
    fields = layout.fields();
    layout.payloadSlots().forEach(slot -> positions.put(slot, firstColumn + positions.size()));
    starts = new int[fields.size()];
    ends = new int[fields.size()];
    List<Integer> all = new ArrayList<>();
    for (int field = 0; field < fields.size(); field++) {
      all.add(field);
    }
    plan(all, 0);
    ending = out.toBytes();
  }

  /** The mapped row. If it is unfit, NaN is a string in it and a value too large is null. */
  public byte[] json() {
    return json;
  }

  /** What the destination gets: {@link #json} without the nulls that the mapping skips. */
  byte[] sent() {
    byte[] sent = json;
    for (Skippable field : skippable) {
      int from = starts[field.number()];
      int to = ends[field.number()];
      if (Arrays.equals(sent, from, to, NULL, 0, NULL.length)) {
        from -= field.labelBytes();
        if (sent[from - 1] == ',') {
          from--;
        } else if (sent[to] == ',') {
          to++;
        }
        byte[] shorter = Arrays.copyOf(sent, sent.length - (to - from));
        System.arraycopy(sent, to, shorter, from, sent.length - to);
        sent = shorter;
      }
    }
    return sent;
  }

  /** Why the row cannot be sent, if it cannot. */
  public Optional<String> unfit() {
    return Optional.ofNullable(unfit);
  }

  /** Where in {@link #json} the value of the layout's field starts. */
  public int start(int field) {
    return starts[field];
  }

  /** Where it ends; at its start, if the row was too large to read. */
  public int end(int field) {
    return ends[field];
  }

  void read(Row row, long version) {
    unfit = null;
    out.truncate(0);
    try {
      for (Step step : steps) {
        out.raw(step.before);
        starts[step.field] = out.length();
        write(step, row, version);
        ends[step.field] = out.length();
      }
      json = out.raw(ending).toBytes();
    } catch (UnfitValueException e) {
      tooLarge();
    }
  }

  void tooLarge() {
    json = EMPTY;
    unfit =
        "The row is larger than the limit of 16 MB. Leave its large columns out of the mapping.";
    Arrays.fill(starts, 0);
    Arrays.fill(ends, 0);
  }

  private void write(Step step, Row row, long version) {
    for (int slot = 0; slot < step.columns.length; slot++) {
      if (version >= step.since[slot]) {
        try {
          row.writeJson(step.columns[slot], out);
        } catch (UnfitValueException e) {
          refuse(step, e.getMessage());
          out.truncate(starts[step.field]);
          out.raw(NULL);
        } finally {
          Optional<String> lacking = out.takeLacking();
          if (lacking.isPresent()) {
            refuse(step, "is " + lacking.get() + ", which JSON cannot carry");
          }
        }
        return;
      }
    }
    out.raw(step.constant);
  }

  private void refuse(Step step, @Nullable String reason) {
    String column = fields.get(step.field).column().orElseThrow().name();
    unfit = unfit != null ? unfit : "Column '" + column + "' " + reason + ".";
  }

  /** Lays out one object. Its punctuation gathers in the buffer until a value is reached. */
  private void plan(List<Integer> members, int depth) {
    Map<String, List<Integer>> byName = new LinkedHashMap<>();
    for (int field : members) {
      String name = fields.get(field).path().get(depth);
      byName.computeIfAbsent(name, unused -> new ArrayList<>()).add(field);
    }
    out.raw('{');
    String separator = "";
    for (var member : byName.entrySet()) {
      int label = out.raw(separator).length();
      out.string(member.getKey()).raw(':');
      separator = ",";
      int field = member.getValue().get(0);
      if (fields.get(field).path().size() > depth + 1) {
        plan(member.getValue(), depth + 1);
      } else {
        if (fields.get(field).skipNulls().isPresent()) {
          skippable.add(0, new Skippable(field, out.length() - label));
        }
        steps.add(new Step(field, out.toBytes(), fields.get(field), positions));
        out.truncate(0);
      }
    }
    out.raw('}');
  }
}
