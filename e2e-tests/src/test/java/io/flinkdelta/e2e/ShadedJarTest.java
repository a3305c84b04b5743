package io.flinkdelta.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class ShadedJarTest {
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
        assertThat(classes(Flink.CONNECTOR))
                .anyMatch(name -> name.startsWith("io/flinkdelta/shaded/"))
                .allMatch(name -> name.startsWith("io/flinkdelta/"))
                .noneMatch(name -> name.toLowerCase(Locale.ROOT).contains("hadoop"));
    }

    @Test
    void itStaysBelow25Megabytes() throws IOException {
        assertThat(Files.size(Flink.CONNECTOR)).isLessThan(25_000_000);
    }

    @Test
    void nothingElseCanClashWithAnotherJar() throws IOException {
        assertThat(Jars.entries(Flink.CONNECTOR).keySet())
                .allMatch(
                        name -> name.matches(
                                "io/flinkdelta/.*|META-INF/(MANIFEST.MF|LICENSE|NOTICE|licenses/.*|maven/.*|services/(org.apache.flink.table|io.flinkdelta).*)"));
    }

    /** The notice names each library by the package that it is moved to. */
    @Test
    void theNoticeNamesWhatIsBundledAndItsLicences() throws IOException {
        Map<String, byte[]> entries = Jars.entries(Flink.CONNECTOR);
        String notice = new String(entries.get("META-INF/NOTICE"), UTF_8);

        assertThat(new String(entries.get("META-INF/LICENSE"), UTF_8))
                .isEqualTo(Files.readString(Path.of("../LICENSE")));
        assertThat(matches("io\\.flinkdelta\\.shaded\\.(\\w+)", notice))
                .isEqualTo(
                        matches("io/flinkdelta/shaded/(\\w+)/", entries.keySet().toString()));
        assertThat(matches("(META-INF/licenses/[\\w.-]*\\w)", notice))
                .isNotEmpty()
                .isEqualTo(
                        matches("(META-INF/licenses/[\\w.-]+)", entries.keySet().toString()));
    }

    private static Set<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toSet());
    }

    /** Otherwise the cluster's tests would not show that the one jar is enough. */
    @Test
    void theClusterHasNoneOfWhatTheJarBundlesAndNoHadoop() throws IOException {
        Pattern foreign = Pattern.compile(
                "(org/apache/(hadoop|parquet)|io/delta|io/unitycatalog|software/amazon|com/github/benmanes|com/fasterxml/jackson/databind)/.*");
        try (Stream<Path> jars = Files.list(Flink.LIB)) {
            assertThat(jars.filter(jar -> classes(jar).stream().anyMatch(foreign.asMatchPredicate())))
                    .isEmpty();
        }
    }
}
