package io.backhaul.api;

import io.backhaul.access.Account;
import io.backhaul.access.Account.Sort;
import io.backhaul.access.Accounts;
import io.backhaul.access.Audit;
import io.backhaul.access.Authenticator;
import io.backhaul.access.Grant;
import io.backhaul.access.Role;
import io.backhaul.host.Host;
import java.util.List;
import java.util.Optional;

/** Users, tokens and the audit trail. */
final class AccessRoutes {
  record TokenRequest(
      String name, Role role, Optional<List<String>> sources, Optional<List<String>> connections) {}

  record NewToken(String token) {}

  record UserRequest(String name, String password, Role role, Optional<List<String>> sources) {}

  record UserRights(Role role, Optional<List<String>> sources) {}

  record NewPassword(String password) {}

  private static final Rule ADMIN = Rule.role(Role.ADMIN);

  private final Accounts accounts;
  private final Audit audit;
  private final Authenticator authenticator;

  AccessRoutes(Host host, Authenticator authenticator) {
    accounts = host.accounts();
    audit = host.audit();
    this.authenticator = authenticator;
  }

  List<Route> routes() {
    return List.of(
        Route.get("/tokens", ADMIN, "List tokens")
            .lists(Account.class, call -> Page.whole(accounts.list(Sort.TOKEN))),
        Route.post("/tokens", ADMIN, "Make a token, which is shown only this once")
            .takes(TokenRequest.class)
            .status(201)
            .answers(NewToken.class, this::createToken),
        Route.delete("/tokens/{id}", ADMIN, "Revoke the token of this name").does(this::revoke),
        Route.get("/users", ADMIN, "List users")
            .lists(Account.class, call -> Page.whole(accounts.list(Sort.USER))),
        Route.post("/users", ADMIN, "Add a user")
            .takes(UserRequest.class)
            .status(201)
            .answers(Account.class, this::addUser),
        Route.put("/users/{id}", ADMIN, "Set a user's role and data access")
            .takes(UserRights.class)
            .answers(Account.class, this::setRights),
        Route.put("/users/{id}/password", ADMIN, "Set a user's password, and end their sessions")
            .takes(NewPassword.class)
            .does(
                call ->
                    accounts.setPassword(
                        call.caller(), call.id(), call.body(NewPassword.class).password())),
        Route.delete("/users/{id}", ADMIN, "Remove a user")
            .does(call -> accounts.remove(call.caller(), Sort.USER, call.id())),
        Route.get("/audit", ADMIN, "List the audit trail, newest first")
            .with(Page.LIMIT, Page.CURSOR)
            .lists(Audit.Entry.class, this::trail));
  }

  private NewToken createToken(Call call) {
    TokenRequest asked = call.body(TokenRequest.class);
    Grant grant = new Grant(asked.role(), asked.sources().orElse(List.of()), asked.connections());
    return new NewToken(accounts.createToken(call.caller(), asked.name(), grant));
  }

  private void revoke(Call call) {
    accounts.remove(call.caller(), Sort.TOKEN, call.id());
    authenticator.forgetTokens();
  }

  private Account addUser(Call call) {
    UserRequest asked = call.body(UserRequest.class);
    return accounts.addUser(
        call.caller(), asked.name(), grant(asked.role(), asked.sources()), asked.password());
  }

  private Account setRights(Call call) {
    UserRights asked = call.body(UserRights.class);
    return accounts.setGrant(call.caller(), call.id(), grant(asked.role(), asked.sources()));
  }

  private Page<Audit.Entry> trail(Call call) {
    Optional<Long> before = Page.cursor(call, "[0-9]{1,18}").map(Long::valueOf);
    return Page.of(call, most -> audit.list(before, most), entry -> Long.toString(entry.id()));
  }

  private static Grant grant(Role role, Optional<List<String>> sources) {
    return new Grant(role, sources.orElse(List.of()), Optional.empty());
  }
}
