package io.backhaul.fakes.hubspot;

import java.util.Set;

/** A request to the fake, by what it asks for. */
public record Call(Kind kind, String object, String body) {
  public enum Kind {
    TOKEN,
    TOKEN_INFO,
    ACCOUNT,
    SCHEMAS,
    PROPERTIES,
    READ,
    UPSERT,
    UPDATE,
    ARCHIVE,
    READ_LINKS,
    LINK,
    UNLINK;

    public boolean writes() {
      return Set.of(UPSERT, UPDATE, ARCHIVE, LINK, UNLINK).contains(this);
    }
  }
}
