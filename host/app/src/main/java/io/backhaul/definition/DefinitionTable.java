package io.backhaul.definition;

import static io.backhaul.sql.store.Tables.DEFINITION;

import io.backhaul.json.Records;
import io.backhaul.store.SecretKey;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/** The store's definitions, each encrypted and bound to its kind and id. */
final class DefinitionTable {
  private final DSLContext sql;
  private final SecretKey key;

  DefinitionTable(DSLContext sql, SecretKey key) {
    this.sql = sql;
    this.key = key;
  }

  List<String> ids(Kind kind) {
    return sql.select(DEFINITION.ID)
        .from(DEFINITION)
        .where(DEFINITION.KIND.eq(kind.word()))
        .orderBy(DEFINITION.ID)
        .fetch(DEFINITION.ID);
  }

  Map<Name, Document> all() {
    return read(DSL.noCondition());
  }

  Map<Name, Document> all(Kind kind) {
    return read(DEFINITION.KIND.eq(kind.word()));
  }

  Document get(Name name) {
    Document document = read(is(name)).get(name);
    if (document == null) {
      throw new UnknownDefinitionException(name.kind().word(), name.id(), ids(name.kind()));
    }
    return document;
  }

  void put(Name name, Document document, Instant now) {
    delete(name);
    sql.insertInto(DEFINITION)
        .set(DEFINITION.KIND, name.kind().word())
        .set(DEFINITION.ID, name.id())
        .set(DEFINITION.DOCUMENT, key.encrypt(document.json(), name.path()))
        .set(DEFINITION.UPDATED_AT, now.toEpochMilli())
        .execute();
  }

  void delete(Name name) {
    sql.deleteFrom(DEFINITION).where(is(name)).execute();
  }

  private Map<Name, Document> read(Condition which) {
    Map<Name, Document> documents = new LinkedHashMap<>();
    for (var row :
        sql.select(DEFINITION.KIND, DEFINITION.ID, DEFINITION.DOCUMENT)
            .from(DEFINITION)
            .where(which)
            .orderBy(DEFINITION.ID)
            .fetch()) {
      Name name = new Name(Records.constant(row.value1(), Kind.class), row.value2());
      documents.put(name, Document.parse(key.decrypt(row.value3(), name.path())));
    }
    return documents;
  }

  private static Condition is(Name name) {
    return DEFINITION.KIND.eq(name.kind().word()).and(DEFINITION.ID.eq(name.id()));
  }
}
