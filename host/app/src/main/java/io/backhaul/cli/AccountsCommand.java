package io.backhaul.cli;

import io.backhaul.access.Account;
import io.backhaul.access.Role;
import io.backhaul.json.Records;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Lists users or tokens. */
abstract class AccountsCommand extends BackendCommand {
  private final Account.Sort sort;

  AccountsCommand(Account.Sort sort) {
    this.sort = sort;
  }

  @Override
  final int run(Backend backend) {
    Table table = new Table("NAME", "ROLE", "DATA ACCESS", "CONNECTIONS", "CREATED");
    for (Account account : backend.accounts(sort)) {
      table.add(
          account.name(),
          Records.word(account.role()),
          account.role() == Role.ADMIN ? "(all)" : ids(account.sources()),
          account.connections().map(AccountsCommand::ids).orElse("(all)"),
          account.createdAt().truncatedTo(ChronoUnit.SECONDS).toString());
    }
    table.print(out());
    return ExitCode.COMPLETED;
  }

  private static String ids(List<String> ids) {
    return ids.isEmpty() ? "(none)" : String.join(", ", ids);
  }
}
