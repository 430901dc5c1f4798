package io.backhaul.plugins.snowflake;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class DependenciesTest {
  @Test
  void onlyTheClassThatQuietsTheDriverReachesIt() {
    noClasses()
        .that()
        .doNotHaveSimpleName("QuietDriver")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("net\\.snowflake\\..*|java\\.sql\\.DriverManager")
        .check(new ClassFileImporter().importPath("target/classes"));
  }
}
