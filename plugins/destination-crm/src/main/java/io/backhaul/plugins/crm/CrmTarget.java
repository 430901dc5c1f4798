package io.backhaul.plugins.crm;

import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.RunContext;
import io.backhaul.spi.destination.Target;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A connection's target, as far as it is known without asking the CRM. */
class CrmTarget implements Target {
  final Crm crm;
  final Rules rules;
  private final Schemas schemas;
  private final int reserve;
  private final Settings settings;

  CrmTarget(Crm crm, Schemas schemas, int reserve, Settings settings) {
    this.crm = crm;
    this.rules = Rules.read(settings);
    this.schemas = schemas;
    this.reserve = reserve;
    this.settings = settings;
  }

  CrmTarget(CrmTarget target) {
    this(target.crm, target.schemas, target.reserve, target.settings);
  }

  @Override
  public Map<String, String> identity() {
    return Map.of("object", rules.object().toLowerCase(Locale.ROOT));
  }

  @Override
  public final Set<Operation> operations() {
    return EnumSet.allOf(Operation.class);
  }

  @Override
  public int batchRows() {
    return 1;
  }

  @Override
  public final Optional<String> matchOn() {
    return Optional.of(rules.matchOn());
  }

  @Override
  public final boolean tracksRecords() {
    return true;
  }

  @Override
  public final Target open(Http lent, List<List<String>> fields) {
    Quota quota = new Quota(crm, reserve);
    Http http = quota.watching(lent);
    Crm.Account account = crm.account(http);
    Supplier<Mapping> fresh =
        () -> new Mapping(rules, fields, object -> schemas.fresh(crm, account, object, http));
    Mapping mapping;
    try {
      // Fields that are not known yet will be checked when it is too late to look again.
      mapping =
          fields.isEmpty()
              ? fresh.get()
              : checked(
                  new Mapping(rules, fields, object -> schemas.recent(crm, account, object, http)),
                  fields);
    } catch (InvalidSettingsException perhapsStale) {
      mapping = checked(fresh.get(), fields);
    }
    Schema schema = mapping.schema;
    Field match = mapping.requireMatch();
    return new OpenTarget(
        this, account, mapping, crm.records(account, schema, match, settings), quota);
  }

  @Override
  public List<Request> preview(List<Change> batch, RunContext run) {
    throw new IllegalStateException("The target is not open");
  }

  @Override
  public Outcomes write(List<Change> batch, Http http, RunContext run) {
    throw new IllegalStateException("The target is not open");
  }

  private static Mapping checked(Mapping mapping, List<List<String>> fields) {
    mapping.check(fields);
    return mapping;
  }
}
