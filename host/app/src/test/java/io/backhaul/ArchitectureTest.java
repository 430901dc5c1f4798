package io.backhaul;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses HOST = new ClassFileImporter().importPath("target/classes");

  /** A package may use only those before it. */
  private static final List<String> ORDER =
      Arrays.stream(
              "json threads store sync access plugin definition warehouse delivery run schedule explain export setup monitor host api demo cli"
                  .split(" "))
          .map(name -> "io.backhaul." + name)
          .toList();

  @Test
  void everyPackageHasItsPlaceInTheOrder() {
    assertThat(HOST.stream().map(type -> type.getPackageName()).distinct())
        .containsExactlyInAnyOrderElementsOf(ORDER);
  }

  @Test
  void dependenciesPointOneWay() {
    for (int place = 0; place < ORDER.size() - 1; place++) {
      noClasses()
          .that()
          .resideInAPackage(ORDER.get(place))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(ORDER.subList(place + 1, ORDER.size()).toArray(String[]::new))
          .check(HOST);
    }
  }

  @Test
  void theWarehouseAndDeliveryNeverSeeEachOther() {
    slices()
        .matching("io.backhaul.(warehouse|delivery)")
        .should()
        .notDependOnEachOther()
        .check(HOST);
  }

  @Test
  void theHostKnowsNoPluginAndNoWarehouseDriver() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.backhaul.plugins..", "org.postgresql..")
        .check(HOST);
  }
}
