package io.backhaul.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.spi.destination.DestinationType;
import io.backhaul.testkit.FlawedDestination.Flaw;
import jakarta.json.JsonObject;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The inherited tests pass without a flaw, so it is the flaw that makes each of them fail. */
class DestinationContractTest extends DestinationContract {
  @AutoClose private final FakeService service = new FakeService();
  private Flaw flaw = Flaw.NONE;

  @Override
  protected DestinationType type() {
    return new FlawedDestination(flaw);
  }

  @Override
  protected String settings() {
    return "{\"url\": \"%s\", \"token\": \"%s\"}".formatted(service.url(), FakeService.TOKEN);
  }

  @Override
  protected String target() {
    return "{}";
  }

  @Override
  protected List<JsonObject> records() {
    return service.records();
  }

  @ParameterizedTest
  @CsvSource({
    "CHANGING_IDENTITY, theTargetDescribesItselfTheSameWayEachTime",
    "PREVIEW_SENDS, checksAndPreviewsChangeNothing",
    "FORGETS_LAST_OF_BATCH, everyRowOfSeveralBatchesArrivesAndIsConfirmed",
    "TRUNCATES_LARGE_BATCH, everyRowOfALargeBatchArrivesAndIsConfirmed",
    "DROPS_NULLS, anUpdateChangesItsOwnRecordAndANullClearsAField",
    "DOUBLES, numbersKeepEveryDigit",
    "FLATTENS, nestedValuesStayNested",
    "STRIPS_TEXT, textStaysData",
    "FORM_ENCODES_KEYS, keysStayData",
    "REJECTS_REPEATED_DELETE, aDeleteRemovesOnlyItsRecordAndCanBeRepeated",
    "IGNORES_REPEATED_INSERT, aRepeatedInsertLeavesOneRecordWithTheNewerValues",
    "HIDES_REFUSAL, aRefusedRowIsRejectedWithAReasonAndCostsNoOtherRow",
    "IGNORES_RETRY_AFTER, aBusyServiceDefersRowsForAsLongAsItAsks",
    "DELIVERS_ON_5XX, whicheverRequestFailsNoOutcomeIsUntrueAndNothingIsRetried",
    "REJECTS_ON_5XX, whicheverRequestFailsNoOutcomeIsUntrueAndNothingIsRetried",
    "DEFERS_ON_5XX, whicheverRequestFailsNoOutcomeIsUntrueAndNothingIsRetried",
    "REJECTS_LOST_ANSWER, whicheverRequestFailsNoOutcomeIsUntrueAndNothingIsRetried",
    "RETRIES, whicheverRequestFailsNoOutcomeIsUntrueAndNothingIsRetried",
    "SHARES_A_BUFFER, severalThreadsCanWriteAtOnce",
    "IGNORES_FORMER_VALUES, aTrackedRecordFollowsItsRowToANewMatchValue",
    "SKIPS_AND_DELETES, aDeleteIsSkippedOnlyIfItsRecordStays",
    "SECRET_IN_IDENTITY, noSecretIsInTheIdentityOrAMessage",
    "SECRET_IN_MESSAGE, noSecretIsInTheIdentityOrAMessage"
  })
  void eachFlawFailsTheTestThatIsMeantToFindIt(Flaw wrong, String test) {
    flaw = wrong;
    assertThatThrownBy(() -> DestinationContract.class.getDeclaredMethod(test).invoke(this))
        .rootCause()
        .isInstanceOf(AssertionError.class);
  }
}
