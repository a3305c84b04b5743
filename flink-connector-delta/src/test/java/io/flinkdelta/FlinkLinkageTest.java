package io.flinkdelta;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The connector is compiled against the newest Flink. {@code .ci/on-flink} runs this test with each older one. */
@Tag("flink-internals")
class FlinkLinkageTest {
    @Test
    void allThatTheConnectorUsesOfFlinkIsInThisVersion() {
        JavaClasses ours = new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .importPackages("io.flinkdelta");
        List<JavaAccess<?>> uses = ours.stream()
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .filter(use -> isFlinks(use.getTargetOwner()))
                .toList();

        assertThat(uses).hasSizeGreaterThan(500);
        assertThat(uses.stream()
                        .filter(use -> use.getTarget().resolveMember().isEmpty())
                        .map(JavaAccess::getDescription))
                .isEmpty();
        assertThat(ours.stream()
                        .flatMap(type -> type.getAllRawInterfaces().stream())
                        .filter(FlinkLinkageTest::isFlinks))
                .allMatch(JavaClass::isFullyImported);
    }

    private static boolean isFlinks(JavaClass type) {
        return type.getName().startsWith("org.apache.flink.");
    }
}
