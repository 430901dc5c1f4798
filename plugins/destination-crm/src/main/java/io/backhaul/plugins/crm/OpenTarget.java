package io.backhaul.plugins.crm;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.LargeBatches;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.RunContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A target whose account and fields are known, for one run. */
final class OpenTarget extends CrmTarget {
  private final Crm.Account account;
  private final Mapping mapping;
  private final Records records;
  private final Quota quota;
  private final ReadWriteLock underWay = new ReentrantReadWriteLock();

  OpenTarget(CrmTarget target, Crm.Account account, Mapping mapping, Records records, Quota quota) {
    super(target);
    this.account = account;
    this.mapping = mapping;
    this.records = records;
    this.quota = quota;
  }

  @Override
  public Map<String, String> identity() {
    return Map.of("account", account.id(), "object", mapping.schema.name());
  }

  @Override
  public int batchRows() {
    return records.batchRows();
  }

  @Override
  public int batchBytes() {
    return records.batchBytes();
  }

  @Override
  public Optional<LargeBatches> largeBatches() {
    return records.largeBatches();
  }

  @Override
  public boolean ignoresCase() {
    return mapping.requireMatch().is(Field.Trait.IGNORES_CASE);
  }

  @Override
  public boolean mayIgnoreCase() {
    return records.mayIgnoreCase();
  }

  @Override
  public boolean trimsMatch() {
    return mapping.requireMatch().is(Field.Trait.TRIMMED);
  }

  @Override
  public void checkFields(List<List<String>> fields) {
    mapping.check(fields);
  }

  @Override
  public List<Request> preview(List<Change> batch, RunContext run) {
    return new Attempt(crm.name(), rules, mapping, records, batch).preview();
  }

  @Override
  public Outcomes write(List<Change> batch, Http http, RunContext run) {
    checkQuota(http);
    underWay.readLock().lock();
    try {
      records.prepare(quota.watching(http), run);
      return new Attempt(crm.name(), rules, mapping, records, batch)
          .send(quota.watching(http), run);
    } catch (CallFailedException failed) {
      return failed.outcomes();
    } finally {
      underWay.readLock().unlock();
    }
  }

  /** Stopping drops the requests in flight, and with them the news of which records are new. */
  private void checkQuota(Http http) {
    try {
      quota.check();
    } catch (SyncException low) {
      Locks.take(underWay.writeLock(), http);
      try {
        throw low;
      } finally {
        underWay.writeLock().unlock();
      }
    }
  }

  @Override
  public void finish(Http http, RunContext run) {
    records.finish(http, run);
  }
}
