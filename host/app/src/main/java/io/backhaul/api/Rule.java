package io.backhaul.api;

import io.backhaul.access.Role;
import io.backhaul.json.Records;
import java.util.Optional;

/**
 * Who may call a route. It is checked before the handler is called.
 *
 * @param role empty if the route needs no credentials
 * @param data whether the caller needs data access to the subject's source
 */
record Rule(Optional<Role> role, Subject subject, boolean data) {
  /** What the path's {@code id} names. A limited caller is refused any but its own. */
  enum Subject {
    NOTHING,
    SOURCE,
    CONNECTION,
    RUN
  }

  static final Rule PUBLIC = new Rule(Optional.empty(), Subject.NOTHING, false);

  /** A handler that lists things must leave out those of other connections itself. */
  static Rule role(Role role) {
    return new Rule(Optional.of(role), Subject.NOTHING, false);
  }

  static Rule onSource(Role role) {
    return new Rule(Optional.of(role), Subject.SOURCE, false);
  }

  static Rule onConnection(Role role) {
    return new Rule(Optional.of(role), Subject.CONNECTION, false);
  }

  static Rule onRun(Role role) {
    return new Rule(Optional.of(role), Subject.RUN, false);
  }

  Rule withData() {
    if (subject == Subject.NOTHING) {
      throw new IllegalStateException(
          "Data access is to a source, or that of a connection or a run");
    }
    return new Rule(role, subject, true);
  }

  void check(Call call) {
    role.ifPresent(least -> call.caller().require(least));
    if (subject == Subject.CONNECTION || subject == Subject.RUN) {
      call.caller().requireConnection(subject == Subject.RUN ? call.run().connection() : call.id());
    }
    if (data) {
      call.sources().forEach(call.caller()::requireData);
    }
  }

  String describe() {
    return role.map(
            least ->
                "Needs the role %s%s."
                    .formatted(Records.word(least), data ? " and data access to the source" : ""))
        .orElse("Needs no credentials.");
  }
}
