package io.backhaul.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.sync.Likeness;
import io.backhaul.sync.Origin;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class ErrorTallyTest {
  private final ErrorTally tally = new ErrorTally();

  @Property(seed = "1", tries = 200)
  void howeverMessagesAreGroupedEachRowIsCountedOnce(
      @ForAll @Size(min = 1, max = 200)
          List<
                  @StringLength(max = 12)
                  @Chars({'a', 'b', 'c', ' ', ' ', '1', '*', '$', '\\', '-'}) String>
              messages) {
    ErrorTally fresh = new ErrorTally();
    messages.forEach(message -> add(fresh, "400", message));

    List<ErrorGroup.Cause> causes = fresh.groups().get(0).causes();
    assertThat(causes.stream().mapToLong(ErrorGroup.Cause::count).sum()).isEqualTo(messages.size());
    assertThat(causes).hasSizeLessThanOrEqualTo(21);
  }

  @Test
  void aFewMessagesThatDifferInOneWordStayApart() {
    List.of("email", "phone", "name").forEach(field -> add(tally, "400", field + " is required"));

    assertThat(tally.groups().get(0).causes()).hasSize(3);
  }

  @Test
  void endlessCodesAreCountedInBoundedSpace() {
    for (int code = 0; code < 1_000; code++) {
      add(tally, "E" + code, "bad");
    }

    assertThat(tally.groups()).hasSize(201);
    assertThat(tally.groups().get(0).count()).isEqualTo(800);
  }

  private static void add(ErrorTally to, String code, String message) {
    to.add(
        Optional.of(code),
        Origin.DESTINATION,
        1,
        Optional.of(Likeness.of(message, List.of())),
        Optional.empty());
  }
}
