package io.backhaul.plugins.postgres;

/** A column's stored type, taken apart. */
record StoredType(Kind kind, boolean array) {
  static StoredType of(String type) {
    Kind kind =
        Kind.named(type.replace("[]", ""))
            .orElseThrow(() -> new IllegalArgumentException(type + " is not a stored type"));
    return new StoredType(kind, type.endsWith("[]"));
  }

  /** Other values can differ and yet have one key text, as the JSON values 1 and "1" do. */
  boolean isScalar() {
    return !array && kind != Kind.JSON && kind != Kind.JSONB;
  }

  boolean isCollatable() {
    return kind == Kind.TEXT || kind == Kind.PADDED_TEXT;
  }

  boolean isTemporal() {
    return !array && (kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT);
  }
}
