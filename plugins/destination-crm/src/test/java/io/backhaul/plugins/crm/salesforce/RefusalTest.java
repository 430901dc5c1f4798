package io.backhaul.plugins.crm.salesforce;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CODE:Email: invalid address: bad:Email -- | Email: invalid address: bad
          CODE:Too early:Start__c End__c --         | Too early [Start__c, End__c]
          CODE:Not now:--                           | Not now
          CODE:Not now: --                          | Not now
          CODE:bad value: gold --                   | bad value: gold
          CODE:bad value:gold                       | bad value:gold
          """)
  void aBulkErrorReadsAsItWouldFromCollections(String error, String words) {
    assertThat(Refusal.ofBulk(error)).isEqualTo(new Refusal("CODE", words));
  }

  @Provide
  Arbitrary<String> words() {
    return Arbitraries.strings().withChars("a :,-\né").ofMaxLength(10);
  }

  @Property(seed = "1", tries = 300)
  void aBulkErrorKeepsItsWordsWhateverTheyHold(@ForAll("words") String words) {
    assertThat(Refusal.ofBulk("CODE:" + words + ":Start__c End__c --"))
        .isEqualTo(new Refusal("CODE", words + " [Start__c, End__c]"));
  }
}
