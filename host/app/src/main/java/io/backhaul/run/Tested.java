package io.backhaul.run;

import io.backhaul.delivery.TestRow;
import io.backhaul.spi.destination.Operation;
import io.backhaul.sync.Exchange;
import java.util.List;
import java.util.Optional;

/** A row that was sent outside any run, and what came of it, with no secret in it. */
public record Tested(
    String primaryKey,
    Operation operation,
    TestRow.Verdict outcome,
    Optional<String> reason,
    List<Exchange> exchanges) {}
