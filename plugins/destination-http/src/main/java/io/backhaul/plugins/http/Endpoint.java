package io.backhaul.plugins.http;

import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.RunContext;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Turns changes into one request.
 *
 * @param path as the user wrote it, with its placeholders
 */
record Endpoint(
    String method,
    String path,
    UrlTemplate url,
    Headers headers,
    Body body,
    boolean batched,
    boolean gzip) {

  /**
   * @param request empty if no change was fit to send
   * @param carried the changes in the request, in its order
   * @param unfit the others
   */
  record Parcel(Optional<Request> request, List<Change> carried, Map<Change, Outcome> unfit) {
    /**
     * Completes the outcomes of the carried changes. A refusal stands, as splitting sorts it out.
     */
    Outcomes withUnfit(Outcomes ofCarried) {
      if (unfit.isEmpty() || ofCarried instanceof Outcomes.Refused) {
        return ofCarried;
      }
      IdentityHashMap<Change, Outcome> outcomes = new IdentityHashMap<>();
      unfit.forEach(outcomes::put);
      if (ofCarried instanceof Outcomes.All all) {
        carried.forEach(change -> outcomes.put(change, all.outcome()));
      } else if (ofCarried instanceof Outcomes.Each each) {
        each.outcomes().forEach(outcomes::put);
      }
      return new Outcomes.Each(outcomes);
    }
  }

  Parcel pack(Operation operation, List<Change> batch, RunContext run) {
    if (batched) {
      return packBatch(operation, batch, run);
    }
    try {
      Values values = new Values(operation, batch.get(0), batch.get(0).json());
      return new Parcel(request(values, body.item(batch.get(0), values, run)), batch, Map.of());
    } catch (UnfitRowException unfit) {
      return new Parcel(Optional.empty(), List.of(), Map.of(batch.get(0), unfit.outcome()));
    }
  }

  List<Placeholder> placeholders() {
    return Stream.of(url.placeholders(), headers.placeholders(), body.placeholders())
        .flatMap(List::stream)
        .toList();
  }

  private Parcel packBatch(Operation operation, List<Change> batch, RunContext run) {
    List<Change> carried = new ArrayList<>(batch.size());
    List<byte[]> items = new ArrayList<>(batch.size());
    IdentityHashMap<Change, Outcome> unfit = new IdentityHashMap<>();
    for (Change change : batch) {
      try {
        items.add(body.item(change, new Values(operation, change, change.json()), run));
        carried.add(change);
      } catch (UnfitRowException failure) {
        unfit.put(change, failure.outcome());
      }
    }
    if (carried.isEmpty()) {
      return new Parcel(Optional.empty(), carried, unfit);
    }
    Values values = new Values(operation, carried.get(0), array(items));
    return new Parcel(request(values, body.envelope(values)), carried, unfit);
  }

  private Optional<Request> request(Values values, byte[] content) {
    return Optional.of(
        new Request(
            method, url.fill(values), headers.fill(values), content, gzip && content.length > 0));
  }

  private static byte[] array(List<byte[]> items) {
    int length = 1;
    for (byte[] item : items) {
      length += item.length + 1;
    }
    byte[] array = new byte[length];
    int at = 0;
    for (byte[] item : items) {
      array[at++] = ',';
      System.arraycopy(item, 0, array, at, item.length);
      at += item.length;
    }
    array[0] = '[';
    array[at] = ']';
    return array;
  }
}
