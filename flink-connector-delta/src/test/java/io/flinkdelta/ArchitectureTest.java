package io.flinkdelta;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /**
     * A package may use only the packages before it. That also orders the layers: common, format, delta, services and
     * flink.
     */
    private static final List<String> ORDER = List.of(
            "common.error",
            "common.types",
            "common.io",
            "common.spill",
            "common.vector",
            "common.expr",
            "format.variant.binary",
            "format.variant.convert",
            "format.variant.shredding",
            "format.variant.infer",
            "format.parquet.encoding",
            "format.parquet.metadata",
            "format.parquet.convert",
            "format.parquet.page",
            "format.parquet.pruning",
            "format.parquet.reader",
            "delta.actions",
            "delta.table",
            "delta.log.stats",
            "delta.log.parse",
            "delta.log.discovery",
            "delta.log.replay",
            "delta.log",
            "delta.log.tail",
            "delta.scan.spec",
            "delta.scan.serde",
            "delta.scan.read",
            "delta.scan.rewrite",
            "delta.scan.bind",
            "delta.scan.infer",
            "delta.scan.plan",
            "delta.scan.incremental",
            "delta.scan",
            "services.http",
            "services.storage",
            "services.unity",
            "services.hive",
            "flink.internals",
            "flink.filesystem",
            "flink.source.changelog",
            "flink.source.runtime",
            "flink.source.event",
            "flink.source.split",
            "flink.source.state",
            "flink.source.reader",
            "flink.source.enumerator",
            "flink.source",
            "flink.table.options",
            "flink.table.function",
            "flink.table.pushdown",
            "flink.table.lookup",
            "flink.table",
            "flink.catalog.system",
            "flink.catalog.metastore",
            "flink.catalog",
            "table",
            "source",
            "tool");

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.flinkdelta");

    private static String[] packages(List<String> names) {
        return packages(names.toArray(String[]::new));
    }

    private static String[] packages(String... names) {
        return Stream.of(names).map(name -> "io.flinkdelta." + name).toArray(String[]::new);
    }

    private static void onlyThesePackages(String[] allowed, String... mayUse) {
        noClasses()
                .that()
                .resideOutsideOfPackages(allowed)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(mayUse)
                .check(CLASSES);
    }

    @Test
    void packagesDependOneWay() {
        classes().should().resideInAnyPackage(packages(ORDER)).check(CLASSES);
        for (int i = 1; i < ORDER.size(); i++) {
            onlyThesePackages(packages(ORDER.subList(i, ORDER.size())), packages(ORDER.get(i)));
        }
    }

    @Test
    void layersDependOneWay() {
        onlyThesePackages(packages("format..", "delta..", "flink..", "table", "source", "tool"), packages("format.."));
        onlyThesePackages(packages("delta..", "services..", "flink..", "table", "source", "tool"), packages("delta.."));
        onlyThesePackages(packages("services..", "flink..", "table", "source", "tool"), packages("services.."));
        onlyThesePackages(packages("flink..", "table", "source", "tool"), packages("flink.."));
    }

    @Test
    void readersKnowNothingOfTheLog() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("delta.scan.spec", "delta.scan.read"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("delta.log.."))
                .check(CLASSES);
    }

    @Test
    void filesAreReadOnlyThroughFileIO() {
        onlyThesePackages(
                packages("flink.filesystem", "flink.internals", "common.spill"),
                "org.apache.flink.core.fs..",
                "java.nio.file..");
    }

    @Test
    void onlyTheServicesLayerOpensConnections() {
        onlyThesePackages(packages("services.."), "java.net.http..", "software.amazon..", "io.unitycatalog..");
    }

    @Test
    void onlyTheFlinkLayerKnowsOfJobs() {
        onlyThesePackages(
                packages("flink..", "table", "source", "tool"),
                "org.apache.flink.api.connector..",
                "org.apache.flink.configuration..",
                "org.apache.flink.runtime..",
                "org.apache.flink.streaming..");
    }

    @Test
    void theRuntimeKnowsNothingOfThePlanner() {
        onlyThesePackages(
                packages("flink.internals", "flink.table..", "flink.catalog..", "table", "source"),
                "org.apache.flink.table.connector..",
                "org.apache.flink.table.factories..");
    }

    @Test
    void whatTheCompilerCannotCheckIsInOnePackage() {
        onlyThesePackages(packages("flink.internals"), "java.lang.reflect..", "org.apache.flink.table.legacy..");
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("flink.internals"))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(StackWalker.class, ThreadLocal.class)
                .orShould()
                .callMethod(Class.class, "getName")
                .orShould()
                .callMethod(Class.class, "forName", String.class)
                .orShould()
                .callMethod(Class.class, "forName", String.class, boolean.class, ClassLoader.class)
                .check(CLASSES);
    }

    @Test
    void nothingNeedsWhatAStockFlinkLacks() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.hadoop..",
                        "io.delta..",
                        "org.apache.flink.table.planner..",
                        "org.apache.flink.shaded..")
                .check(CLASSES);
    }

    @Test
    void onlyThreePackagesArePublicApi() {
        classes()
                .that()
                .arePublic()
                .and()
                .resideInAnyPackage(packages("table", "source", "tool"))
                .should()
                .beAnnotatedWith(PublicEvolving.class)
                .check(CLASSES);
        classes()
                .that()
                .arePublic()
                .and()
                .areTopLevelClasses()
                .and()
                .resideOutsideOfPackages(packages("table", "source", "tool"))
                .should()
                .beAnnotatedWith(Internal.class)
                .check(CLASSES);
    }
}
