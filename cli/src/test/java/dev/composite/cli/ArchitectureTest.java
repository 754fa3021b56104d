package dev.composite.cli;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.composite");

  @Test
  void modulesDependOnlyDownwards() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("config")
        .definedBy("dev.composite.config..")
        .layer("operators")
        .definedBy("dev.composite.operators..")
        .layer("store")
        .definedBy("dev.composite.store..")
        .layer("connectors")
        .definedBy("dev.composite.connectors..")
        .layer("job")
        .definedBy("dev.composite.job..")
        .layer("console")
        .definedBy("dev.composite.console..")
        .layer("cli")
        .definedBy("dev.composite.cli..")
        .whereLayer("config")
        .mayNotAccessAnyLayer()
        .whereLayer("operators")
        .mayOnlyAccessLayers("config")
        .whereLayer("store")
        .mayOnlyAccessLayers("config")
        .whereLayer("connectors")
        .mayOnlyAccessLayers("config", "operators", "store")
        .whereLayer("console")
        .mayOnlyAccessLayers("config", "store")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .check(PRODUCT);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.composite.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void configTheStoreAndTheConsoleKnowNoFlink() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.composite.config..", "dev.composite.store..", "dev.composite.console..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.flink..")
        .check(PRODUCT);
  }

  @Test
  void operatorsAndFormulasDoNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.composite.operators..",
            "dev.composite.config.formula..",
            "dev.composite.config.value..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.nio.file..", "java.net..", "java.sql..", "java.lang.reflect..")
        .check(PRODUCT);
  }

  @Test
  void noResultDependsOnTheClock() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.composite.config..", "dev.composite.operators..")
        .should()
        .callMethodWhere(target(nameMatching("now|currentTimeMillis|nanoTime|systemDefault")))
        .check(PRODUCT);
  }

  @Test
  void packagesAreNamedForWhatTheyDo() {
    noClasses().should().resideInAnyPackage("..util..", "..common..", "..impl..").check(PRODUCT);
  }
}
