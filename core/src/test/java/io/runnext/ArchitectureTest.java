package io.runnext;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.runnext.testkit.Project;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.util.Arrays;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final String INTERNAL = "io.runnext.internal.";
    /** JMX accepts only an exported interface, so the API holds this one and an internal class implements it. */
    private static final DescribedPredicate<JavaClass> MANAGEMENT_INTERFACE = equivalentTo(SchedulerMXBean.class);

    private static JavaClasses library;

    @BeforeAll
    static void readTheJar() throws IOException {
        try (var jar = new JarFile(Project.jar().toFile())) {
            library = new ClassFileImporter().importJar(jar);
        }
    }

    @Test
    void noPackagesDependOnEachOther() {
        slices().matching("io.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(DescribedPredicate.alwaysTrue(), MANAGEMENT_INTERFACE)
                .check(library);
    }

    @Test
    void internalsKnowNothingOfTheApi() {
        noClasses()
                .that()
                .resideInAPackage(INTERNAL + ".")
                .should()
                .dependOnClassesThat(resideInAPackage("io.runnext").and(DescribedPredicate.not(MANAGEMENT_INTERFACE)))
                .check(library);
    }

    @ParameterizedTest
    @CsvSource({
        "jdk, jdk",
        "support, support jdk",
        "timer, timer support",
        "netpoll, netpoll support jdk",
        "scheduler, scheduler timer netpoll support jdk",
        "channel, channel scheduler timer support jdk"
    })
    void aLayerUsesOnlyThoseBelowIt(String layer, String allowed) {
        String[] packages = Stream.concat(
                        Arrays.stream(allowed.split(" ")).map(INTERNAL::concat),
                        Stream.of("java..", "javax..", "jdk..", "sun..", "org.jspecify..", ""))
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAPackage(INTERNAL + layer)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(packages)
                .check(library);
    }

    @Test
    void onlyTheAdapterTouchesTheJdksInternals() {
        noClasses()
                .that()
                .resideOutsideOfPackage(INTERNAL + "jdk")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jdk.internal..", "sun..")
                .check(library);
    }

    @Test
    void theModuleExportsOnlyTheApiAndNeedsOnlyTheJdk() {
        var module =
                ModuleFinder.of(Project.jar()).find("io.runnext").orElseThrow().descriptor();
        assertThat(module.exports())
                .filteredOn(export -> !export.isQualified())
                .extracting(export -> export.source())
                .containsExactly("io.runnext");
        assertThat(module.requires())
                .filteredOn(required -> !required.modifiers().contains(ModuleDescriptor.Requires.Modifier.STATIC))
                .allMatch(required -> required.name().matches("(java|jdk)\\..*"));
    }
}
