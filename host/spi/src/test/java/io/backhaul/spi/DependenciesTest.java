package io.backhaul.spi;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class DependenciesTest {
  @Test
  void theSpiNeedsOnlyTheJdkPf4jAndJsonP() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.backhaul.spi..", "java..", "org.pf4j", "jakarta.json..", "org.jspecify..")
        .check(new ClassFileImporter().importPath("target/classes"));
  }
}
