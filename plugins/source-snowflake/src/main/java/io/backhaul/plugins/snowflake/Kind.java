package io.backhaul.plugins.snowflake;

import java.util.Arrays;

/** The types that state tables use. */
enum Kind {
  BOOLEAN("BOOLEAN"),
  NUMBER("NUMBER(38,0)"),
  DECFLOAT("DECFLOAT"),
  FLOAT("DOUBLE"),
  // Without a length these two would hold an eighth of what a model's column can.
  TEXT("VARCHAR(134217728)"),
  BINARY("BINARY(67108864)"),
  DATE("DATE"),
  TIME("TIME"),
  WALL_CLOCK("TIMESTAMP_NTZ"),
  LOCAL_INSTANT("TIMESTAMP_LTZ"),
  ZONED_INSTANT("TIMESTAMP_TZ"),
  VARIANT("VARIANT");

  final String type;

  Kind(String type) {
    this.type = type;
  }

  static Kind of(String storedType) {
    return storedType.startsWith("NUMBER(")
        ? NUMBER
        : Arrays.stream(values())
            .filter(kind -> kind.type.equals(storedType))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException(storedType + " is not a stored type"));
  }

  boolean isTemporal() {
    return this == DATE || this == WALL_CLOCK || this == LOCAL_INSTANT || this == ZONED_INSTANT;
  }
}
