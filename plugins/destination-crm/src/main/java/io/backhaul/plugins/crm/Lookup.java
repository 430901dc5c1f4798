package io.backhaul.plugins.crm;

import io.backhaul.plugins.crm.Records.Found;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Lineage;
import io.backhaul.spi.destination.Response;
import io.backhaul.spi.destination.RunContext;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The records that some match values have, and which of them a connection created. */
final class Lookup {
  private final Map<String, List<Found>> found;

  /** The least by which the CRM's clock can be ahead of ours. */
  private Duration skew = Duration.ZERO;

  Lookup(Records records, Set<String> keys, Http http, RunContext run) {
    found = keys.isEmpty() ? Map.of() : records.find(keys, it -> timed(http.send(it)), run);
  }

  List<Found> of(String key) {
    return found.getOrDefault(key, List.of());
  }

  boolean isOurs(Found record, Lineage lineage) {
    if (lineage.createdIds().contains(record.id())) {
      return true;
    }
    // Whole seconds are all that Salesforce keeps of a creation time.
    return lineage
        .unconfirmedSince()
        .map(since -> since.plus(skew).truncatedTo(ChronoUnit.SECONDS))
        .flatMap(since -> record.createdByUsAt().filter(created -> !created.isBefore(since)))
        .isPresent();
  }

  private Response timed(Response answer) {
    try {
      answer
          .header("Date")
          .map(date -> ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME))
          .ifPresent(date -> skew = Duration.between(Instant.now(), date.toInstant()));
    } catch (DateTimeParseException malformed) {
      skew = Duration.ZERO;
    }
    return answer;
  }
}
