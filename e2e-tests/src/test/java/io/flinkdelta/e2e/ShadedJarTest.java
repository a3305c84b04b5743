package io.flinkdelta.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class ShadedJarTest {
    private static final Path LIB = Path.of("target/flink/lib");
    private static final String CONNECTOR = "flink-connector-delta.jar";

    private static List<String> classes(Path jar) {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".class"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void everyClassIsUnderTheProjectsOwnPackage() {
        assertThat(classes(LIB.resolve(CONNECTOR)))
                .anyMatch(name -> name.startsWith("io/flinkdelta/shaded/"))
                .allMatch(name -> name.startsWith("io/flinkdelta/"))
                .noneMatch(name -> name.toLowerCase(Locale.ROOT).contains("hadoop"));
    }

    /** Otherwise the cluster's tests would not show that the one jar is enough. */
    @Test
    void theClusterHasNoneOfWhatTheJarBundlesAndNoHadoop() throws IOException {
        Pattern foreign = Pattern.compile(
                "(org/apache/(hadoop|parquet)|io/delta|com/github/benmanes|com/fasterxml/jackson/databind)/.*");
        try (Stream<Path> jars = Files.list(LIB)) {
            assertThat(jars.filter(jar -> classes(jar).stream().anyMatch(foreign.asMatchPredicate())))
                    .isEmpty();
        }
    }
}
