package io.backhaul.plugins.postgres;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The built-in types that state tables use, grouped by how they compare and arrive. */
enum Kind {
  BOOLEAN("bool"),
  INTEGER("int2 int4 int8"),
  OID("oid"),
  UUID("uuid"),
  TEXT("text"),
  BYTES("bytea"),
  DATE("date"),
  TIME("time"),
  TIMESTAMP("timestamp"),
  INSTANT("timestamptz"),
  PADDED_TEXT("bpchar"),
  NUMERIC("numeric"),
  FLOAT("float4 float8"),
  JSON("json"),
  JSONB("jsonb"),
  ADDRESS("inet"),
  SHORT_OTHER(
      "interval timetz cidr macaddr macaddr8 pg_lsn point line lseg box circle"
          + " int4range int8range numrange daterange tsrange tstzrange"),
  LONG_OTHER(
      "varbit xml path polygon tsvector tsquery jsonpath int4multirange int8multirange"
          + " nummultirange datemultirange tsmultirange tstzmultirange");

  private final String names;

  Kind(String names) {
    this.names = names;
  }

  static Optional<Kind> named(String type) {
    return Arrays.stream(values())
        .filter(kind -> List.of(kind.names.split(" ")).contains(type))
        .findFirst();
  }

  /** Whether the type has an = that holds only between values with the same JSON. */
  boolean isExact() {
    return switch (this) {
      case BOOLEAN, INTEGER, OID, UUID, TEXT, BYTES, DATE, TIME, TIMESTAMP, INSTANT -> true;
      default -> false;
    };
  }
}
