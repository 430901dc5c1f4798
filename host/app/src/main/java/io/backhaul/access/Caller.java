package io.backhaul.access;

import io.backhaul.json.Records;

/**
 * Who is asking.
 *
 * @param name as runs and the audit trail show it, such as user:ada, token:airflow or os:root
 */
public record Caller(String name, Grant grant) {
  /** Whoever can open the home can read its secret key, so there is nothing to withhold. */
  public static Caller commandLine() {
    return new Caller("os:" + System.getProperty("user.name"), Grant.ADMIN);
  }

  public boolean has(Role role) {
    return grant.role().compareTo(role) >= 0;
  }

  public boolean seesData(String source) {
    return has(Role.ADMIN) || grant.sources().contains(source);
  }

  public boolean seesConnection(String id) {
    return grant.connections().map(ids -> ids.contains(id)).orElse(true);
  }

  public void require(Role role) {
    if (!has(role)) {
      throw denied(
          "This needs the role %s, and %s has the role %s."
              .formatted(Records.word(role), name, Records.word(grant.role())));
    }
  }

  public void requireData(String source) {
    if (!seesData(source)) {
      throw denied(
          "This needs data access to the source '%s', which %s lacks.".formatted(source, name));
    }
  }

  public void requireConnection(String id) {
    if (!seesConnection(id)) {
      throw denied(name + " is limited to other connections.");
    }
  }

  private static AccessException denied(String why) {
    return new AccessException(AccessException.Why.DENIED, why + " An admin can grant it.");
  }
}
