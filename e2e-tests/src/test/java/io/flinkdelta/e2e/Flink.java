package io.flinkdelta.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.flink.FlinkVersion;

/** The distribution that the build has put together, of the version that it was told. */
final class Flink {
    private static final Path HOME = Path.of(System.getProperty("cluster.home"));

    static final Path LIB = HOME.resolve("lib");
    static final Path CONNECTOR = LIB.resolve("flink-connector-delta.jar");
    static final Path EXAMPLES = Path.of("../examples").toAbsolutePath().normalize();

    /** Has the SQL client print what {@link Tableau} reads, and wait for each job. */
    static final String SCRIPTED = """
            SET 'sql-client.execution.result-mode' = 'tableau';
            SET 'table.dml-sync' = 'true';
            """;

    private Flink() {}

    /** A jar that is not in lib. */
    static Path optional(String artifact) {
        return HOME.resolve("opt").resolve(artifact + ".jar");
    }

    static boolean isAtLeast(String version) {
        return FlinkVersion.byCode(version)
                .map(wanted -> !wanted.isNewerVersionThan(FlinkVersion.current()))
                .orElse(false);
    }

    /** The rows that a script prints. It must succeed. */
    static List<String> rows(LocalCluster cluster, String script) throws IOException, InterruptedException {
        LocalCluster.Outcome outcome = cluster.sql(SCRIPTED + script, line -> {});
        assertThat(outcome.succeeded()).as(outcome.output()).isTrue();
        return Tableau.rows(outcome.output());
    }

    /** What the {@code flink} command prints. It must succeed. */
    static String command(LocalCluster cluster, String... arguments) throws IOException, InterruptedException {
        LocalCluster.Outcome outcome = cluster.flink(arguments);
        assertThat(outcome.succeeded()).as(outcome.output()).isTrue();
        return outcome.output();
    }

    /** The first group of a pattern's first match in what Flink has printed. */
    static String find(String pattern, String output) {
        assertThat(output).containsPattern(pattern);
        return Pattern.compile(pattern)
                .matcher(output)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
