package io.backhaul.fakes.salesforce;

import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One ingest job of Bulk API 2.0. It takes its rows, and lists their results, in shuffled order.
 */
final class Job {
  final String id;
  String state = "Open";
  private final Org org;
  private final Table table;
  private final Field key;
  private final JsonObject order;
  private final String operation;
  private final String lineEnding;
  private final Deque<List<String>> waiting = new ArrayDeque<>();
  private final List<List<String>> succeeded = new ArrayList<>();
  private final List<List<String>> failed = new ArrayList<>();
  private List<String> header = List.of();
  private Set<String> repeated = Set.of();
  private String upload = "";
  private String error = "";
  private boolean runsOn;

  Job(Org org, JsonObject order) {
    this.org = org;
    this.order = order;
    id = org.newId("750");
    table = org.table(order.getString("object"));
    operation = order.getString("operation");
    key =
        table.field(operation.equals("upsert") ? order.getString("externalIdFieldName", "") : "Id");
    lineEnding = order.getString("lineEnding", "LF").equals("CRLF") ? "\r\n" : "\n";
    if (!key.isKey() || !Set.of("upsert", "update", "delete").contains(operation)) {
      throw new Fault("INVALIDJOB", "Invalid operation or external id field");
    }
  }

  void upload(String csv) {
    if (!state.equals("Open")
        || !(upload.isEmpty() || org.quirks.contains(Quirk.SECOND_UPLOAD_IS_APPENDED))) {
      throw new Fault(409, "INVALIDJOBSTATE", "The job takes no more data");
    }
    upload += upload.isEmpty() ? csv : csv.substring(csv.indexOf('\n') + 1);
  }

  void moveTo(String next) {
    if (next.equals("Aborted") && (state.equals("Open") || running())) {
      runsOn = running() && org.quirks.contains(Quirk.ABORTED_JOB_RUNS_ON);
      state = next;
    } else if (next.equals("UploadComplete") && state.equals("Open") && !upload.isEmpty()) {
      state = next;
      read();
    } else {
      throw new Fault(
          "INVALIDJOBSTATE", "A job that is %s cannot become %s".formatted(state, next));
    }
  }

  boolean running() {
    return state.equals("UploadComplete") || state.equals("InProgress");
  }

  /** Processes the job as far as its fate allows. */
  void run(FakeSalesforce.Fate fate) {
    for (int n = 0; n < fate.processed() && !waiting.isEmpty(); n++) {
      process(n >= fate.unlisted());
    }
    error = fate.error();
    state = error.isEmpty() ? "JobComplete" : "Failed";
  }

  void runOn(int rows) {
    for (int n = 0; runsOn && n < rows && !waiting.isEmpty(); n++) {
      process(true);
    }
  }

  JsonObject info() {
    var info =
        Json.PROVIDER
            .createObjectBuilder(order)
            .add("id", id)
            .add("state", state)
            .add("contentUrl", "services/data/v66.0/jobs/ingest/" + id + "/batches")
            .add("numberRecordsProcessed", succeeded.size() + failed.size())
            .add("numberRecordsFailed", failed.size());
    return (error.isEmpty() ? info : info.add("errorMessage", error)).build();
  }

  String results(String file) {
    return switch (file.toLowerCase(Locale.ROOT)) {
      case "successfulresults" -> csv(joined(header, "sf__Id", "sf__Created"), succeeded);
      case "failedresults" -> csv(joined(header, "sf__Id", "sf__Error"), failed);
      default -> csv(header, List.copyOf(waiting));
    };
  }

  private void read() {
    try {
      List<List<String>> lines = StrictCsv.read(upload, lineEnding);
      upload = "";
      header = lines.remove(0);
      Collections.shuffle(lines, new Random(lines.size()));
      waiting.addAll(lines);
      header.forEach(name -> org.target(table, name));
      repeated = Org.repeated(key, lines.stream().map(this::values).toList());
    } catch (Fault fault) {
      state = "Failed";
      error = "InvalidBatch : " + fault.getMessage();
    }
  }

  private Map<String, String> values(List<String> line) {
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int at = 0; at < header.size(); at++) {
      if (!line.get(at).isEmpty()) {
        values.put(header.get(at), line.get(at).equals("#N/A") ? "" : line.get(at));
      }
    }
    return values;
  }

  private void process(boolean listed) {
    List<String> line = waiting.remove();
    Map<String, String> values = values(line);
    boolean assign = order.containsKey("assignmentRuleId");
    Org.Result result =
        operation.equals("delete")
            ? org.delete(values.getOrDefault("Id", ""))
            : org.upsert(table, key, values, repeated, assign);
    if (!listed) {
      return;
    }
    List<String> echo = new ArrayList<>(line);
    if (org.quirks.contains(Quirk.BULK_ECHO_IS_REWRITTEN)) {
      for (int at = 0; at < echo.size(); at++) {
        String cell = echo.get(at).strip().toLowerCase(Locale.ROOT);
        boolean number = org.target(table, header.get(at)).isNumber();
        echo.set(at, number && cell.matches("\\d+") ? cell + ".0" : cell);
      }
    }
    result
        .fault()
        .ifPresentOrElse(
            fault -> failed.add(joined(echo, "", words(fault))),
            () -> succeeded.add(joined(echo, result.id(), Boolean.toString(result.created()))));
  }

  private String words(Fault fault) {
    boolean bare = org.quirks.contains(Quirk.BULK_ERROR_IS_BARE);
    String tail = bare ? "" : ":" + String.join(" ", fault.fields) + " --";
    return fault.code + ":" + fault.getMessage() + tail;
  }

  private static List<String> joined(List<String> cells, String id, String verdict) {
    return Stream.concat(Stream.of(id, verdict), cells.stream()).toList();
  }

  private String csv(List<String> names, List<List<String>> lines) {
    StringBuilder csv = new StringBuilder();
    Stream.concat(Stream.of(names), lines.stream())
        .map(ArrayList::new)
        .forEach(
            line -> {
              if (org.quirks.contains(Quirk.BULK_COLUMNS_ARE_REORDERED)) {
                Collections.reverse(line);
              }
              csv.append(StrictCsv.line(line)).append(lineEnding);
            });
    return csv.toString();
  }
}
