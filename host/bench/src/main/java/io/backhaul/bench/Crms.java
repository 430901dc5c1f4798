package io.backhaul.bench;

import java.util.List;
import java.util.Locale;

/** The API calls that a tenth of the customers cost in each CRM. Each run is measured once. */
final class Crms implements Scenario {
  private static final Bound EXTRA_CALLS = new Bound("% more calls", 5, 1);
  private static final Bound RATE = new Bound("% of the allowed rate", 90, 95);

  @Override
  public void run(Lab lab) throws Exception {
    lab.report()
        .state(
            "Salesforce sets no rate, only a daily quota. Its fake ends a Bulk job at the first poll, and a real job takes more.");
    try (Crm crm = new Crm.HubSpot()) {
      measure(lab, "HubSpot", crm, "");
    }
    try (Crm crm = new Crm.Salesforce()) {
      measure(lab, "Salesforce", crm, "");
    }
    try (Crm crm = new Crm.Salesforce()) {
      measure(lab, "Salesforce without Bulk", crm, "bulk_above: 10000");
    }
  }

  private static void measure(Lab lab, String name, Crm crm, String target) throws Exception {
    int rows = lab.rows() / 10;
    lab.warehouse()
        .execute(
            """
            create table contacts as
            select n as id, concat('user', n, '@example.org') as email, concat('Given ', n) as first_name,
              'Before' as last_name, concat('+1 555 ', n) as phone, n %% 100 as score,
              timestamptz '2026-01-01Z' + n * interval '1 minute' as seen_at
            from generate_series(1, %d) n"""
                .formatted(rows),
            "alter table contacts add primary key (id)",
            "analyze contacts");
    String id = name.toLowerCase(Locale.ROOT).replace(' ', '_');
    lab.backhaul()
        .apply(
            """
            sources:
              contacts: {type: postgres, host: 127.0.0.1, port: %d, database: postgres, user: postgres}
            destinations:
              %s: {%s}
            connections:
              %s: {source: contacts, destination: %s, table: contacts, primary_key: id, mode: mirror,
                  target: {%s, %s}, mapping: {%s}}
            """
                .formatted(
                    lab.warehouse().port(),
                    id,
                    crm.destination(),
                    id,
                    id,
                    crm.target(),
                    target,
                    crm.mapping()));
    sync(lab, id, "%s, first sync of %,d".formatted(name, rows), crm, rows, "Before");
    lab.warehouse().execute("update contacts set last_name = 'After'");
    sync(lab, id, name + ", all changed", crm, rows, "After");

    Lab.requireDelivered(lab.backhaul().trigger(id), 0);
    Crm.Calls calls = crm.takeCalls();
    if (calls.writes() > 0) {
      throw new IllegalStateException("An unchanged run wrote to %s: %s".formatted(name, calls));
    }
    lab.report().add(name + ", unchanged").note("no write call; " + calls.byKind());
    lab.warehouse().execute("drop table contacts");
  }

  private static void sync(Lab lab, String id, String work, Crm crm, int rows, String lastName)
      throws Exception {
    lab.warehouse().settle();
    long start = System.nanoTime();
    Lab.requireDelivered(lab.backhaul().trigger(id), rows);
    double seconds = Timings.since(start);
    List<String> arrived = crm.lastNames();
    if (arrived.size() != rows || !arrived.stream().allMatch(lastName::equals)) {
      throw new IllegalStateException(
          "%s: the CRM's records differ from the model".formatted(work));
    }
    Crm.Calls calls = crm.takeCalls();
    double forced = Math.ceil((double) rows / crm.batchRows());
    lab.report().judge(work, 100 * (calls.all() / forced - 1), EXTRA_CALLS);
    // Of the calls that were needed, so that wasted ones do not raise it.
    crm.callsASecond()
        .ifPresent(allowed -> lab.report().judge(work, 100 * forced / seconds / allowed, RATE));
    lab.report()
        .add(work)
        .note(
            "%,d calls in %.1f s, where batches of %d force %,.0f; %s"
                .formatted(calls.all(), seconds, crm.batchRows(), forced, calls.byKind()));
  }
}
