package io.backhaul.delivery;

import io.backhaul.sync.Failure;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.Receipt;
import java.util.List;

/** Takes at most one outcome for each row, from many threads at once. */
public interface OutcomeSink {

  /** Delivered rows, with what the warehouse must learn of their records in the same step. */
  void delivered(List<OwedRow> rows, List<Receipt> receipts);

  void failed(Failure failure);
}
