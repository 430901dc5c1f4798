package io.backhaul.plugins.http;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class DependenciesTest {
  @Test
  void thePluginNeedsOnlyWhatTheSpiGives() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.backhaul.plugins.http",
            "io.backhaul.spi..",
            "java..",
            "org.pf4j",
            "jakarta.json..",
            "org.jspecify..")
        .check(new ClassFileImporter().importPath("target/classes"));
  }
}
