package io.backhaul.delivery;

import io.backhaul.sync.Failure;
import io.backhaul.sync.OwedRow;
import java.util.List;

/** Takes at most one outcome for each row, from many threads at once. */
public interface OutcomeSink {
  void delivered(List<OwedRow> rows);

  void failed(Failure failure);
}
