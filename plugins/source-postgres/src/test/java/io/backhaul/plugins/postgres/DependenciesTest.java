package io.backhaul.plugins.postgres;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class DependenciesTest {
  @Test
  void thePluginNeedsOnlyItsDriverAndWhatTheSpiGives() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.backhaul.plugins.postgres",
            "org.postgresql..",
            "javax..",
            "io.backhaul.spi..",
            "java..",
            "org.pf4j",
            "jakarta.json..",
            "org.jspecify..")
        .check(new ClassFileImporter().importPath("target/classes"));
  }
}
