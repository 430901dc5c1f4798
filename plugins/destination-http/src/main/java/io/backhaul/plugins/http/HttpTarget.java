package io.backhaul.plugins.http;

import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import io.backhaul.spi.destination.RunContext;
import io.backhaul.spi.destination.Target;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Sends one connection's changes to its endpoints, and says what each answer means. */
final class HttpTarget implements Target {
  private final Service service;
  private final Optional<SegmentEvents> events;
  private final Map<Operation, Endpoint> endpoints;
  private final Optional<RowErrors> rowErrors;
  private final Optional<DeleteHistory> deletes;
  private final Optional<String> matchOn;
  private final int batchRows;
  private final boolean updatesApart;

  HttpTarget(Service service, Settings settings) {
    Mistakes mistakes = new Mistakes();
    String format = settings.text("format");
    Optional<String> event = settings.optionalText("event");
    if (event.isPresent()
        && (!format.equals("track") || event.get().isBlank() || event.get().contains("{{"))) {
      mistakes
          .at("event")
          .add(
              "expected a fixed name, with format track. To vary it, map a field named event instead");
    }
    boolean batched = settings.has("batch_size");
    this.service = service;
    this.events =
        format.equals("identify") || format.equals("track")
            ? Optional.of(new SegmentEvents(format, event))
            : Optional.empty();
    this.endpoints = new Endpoints(service, settings, events).read(mistakes);
    this.rowErrors =
        settings.has("row_errors")
            ? Optional.of(
                new RowErrors(settings.group("row_errors"), batched, mistakes.at("row_errors")))
            : Optional.empty();
    this.deletes = Optional.ofNullable(endpoints.get(Operation.DELETE)).map(DeleteHistory::new);
    this.matchOn = settings.optionalText("match_on");
    this.batchRows = batched ? settings.integer("batch_size") : 1;
    this.updatesApart = settings.has("update");
    mistakes.throwIfAny();
  }

  @Override
  public Map<String, String> identity() {
    return service.identity();
  }

  @Override
  public Set<Operation> operations() {
    return Collections.unmodifiableSet(endpoints.keySet());
  }

  @Override
  public int batchRows() {
    return events.isPresent() ? Math.min(batchRows, SegmentEvents.MAX_BATCH_ROWS) : batchRows;
  }

  @Override
  public int batchBytes() {
    return events.isPresent() ? SegmentEvents.MAX_ROW_BYTES_IN_BATCH : Target.super.batchBytes();
  }

  @Override
  public Optional<String> matchOn() {
    return matchOn;
  }

  @Override
  public void checkFields(List<List<String>> fields) {
    List<String> names = fields.stream().map(path -> String.join(".", path)).toList();
    String unmapped = "names no mapped field. The fields are " + String.join(", ", names);
    Mistakes mistakes = new Mistakes();
    endpoints.values().stream()
        .flatMap(endpoint -> endpoint.placeholders().stream())
        .filter(
            placeholder ->
                placeholder.kind() == Placeholder.Kind.FIELD
                    && !reaches(placeholder.field(), names))
        .forEach(placeholder -> placeholder.report(unmapped, mistakes));
    matchOn
        .filter(name -> !names.contains(name))
        .ifPresent(name -> mistakes.at("match_on").add("'" + name + "' " + unmapped));
    rowErrors
        .flatMap(RowErrors::field)
        .filter(name -> !reaches(name, names))
        .ifPresent(name -> mistakes.at("row_errors.field").add("'" + name + "' " + unmapped));
    events.ifPresent(spec -> spec.checkFields(names, mistakes));
    mistakes.throwIfAny();
  }

  @Override
  public List<Request> preview(List<Change> batch, RunContext run) {
    Operation operation = batch.get(0).operation();
    return endpoint(operation).pack(operation, batch, run).request().stream().toList();
  }

  @Override
  public Outcomes write(List<Change> batch, Http http, RunContext run) {
    return send(batch.get(0).operation(), batch, http, run);
  }

  private Outcomes send(Operation operation, List<Change> batch, Http http, RunContext run) {
    Endpoint endpoint = endpoint(operation);
    Endpoint.Parcel parcel = endpoint.pack(operation, batch, run);
    if (parcel.request().isEmpty()) {
      return new Outcomes.Each(parcel.unfit());
    }
    Request request = parcel.request().get();
    if (request.body().length > endpoint.body().maxBytes()) {
      return new Outcomes.Refused(
          "413", "The batch is larger than the service takes, so it was not sent");
    }
    Response answer = http.send(request);
    List<Change> sent = parcel.carried();
    int status = answer.status();
    Outcomes outcomes = meaning(answer, sent);
    if (operation == Operation.DELETE) {
      DeleteHistory history = deletes.orElseThrow();
      history.note(outcomes, run);
      if (sent.size() == 1 && (status == 404 || status == 410)) {
        outcomes = new Outcomes.All(history.notFound(answer, run));
      }
    } else if (status == 409
        && operation == Operation.INSERT
        && updatesApart
        && sent.size() == 1
        && sent.get(0).mayExist()) {
      outcomes = updateAfterConflict(answer, sent, http, run);
    }
    return parcel.withUnfit(outcomes);
  }

  /** An earlier attempt may have landed without our hearing of it, and with older values. */
  private Outcomes updateAfterConflict(
      Response conflict, List<Change> sent, Http http, RunContext run) {
    Outcomes outcomes = send(Operation.UPDATE, sent, http, run);
    return outcomes instanceof Outcomes.Refused refused
        ? new Outcomes.Refused(
            refused.code(),
            "%s (from the update that was tried when the insert got 409: %s)"
                .formatted(refused.reason(), conflict.text()))
        : outcomes;
  }

  private Outcomes meaning(Response answer, List<Change> sent) {
    if (answer.successful() && rowErrors.isPresent()) {
      return rowErrors.get().read(answer, sent);
    }
    if (answer.status() == RowErrors.MULTI_STATUS) {
      return new Outcomes.All(
          Answers.unconfirmed(
              answer,
              "207 Multi-Status reports on each row in its body. Set target.row_errors to say where: "
                  + answer.text()));
    }
    return Outcomes.of(answer);
  }

  private Endpoint endpoint(Operation operation) {
    return Objects.requireNonNull(endpoints.get(operation));
  }

  /** A name may be a field, a place inside a JSON field, or an object that the mapping nests. */
  private static boolean reaches(String name, List<String> fields) {
    return fields.stream()
        .anyMatch(field -> (name + ".").startsWith(field + ".") || field.startsWith(name + "."));
  }
}
