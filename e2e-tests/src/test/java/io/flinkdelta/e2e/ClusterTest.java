package io.flinkdelta.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Uses the shaded jar as a user does: in the lib folder of a cluster of separate processes. */
@Timeout(300)
class ClusterTest {
    private static final Path LIB = Path.of("target/flink/lib");
    private static final Path ORDERS =
            Path.of("../examples/orders").toAbsolutePath().normalize();

    private static LocalCluster cluster;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws Exception {
        cluster = LocalCluster.start(LIB);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static String declare(String name, Path path, String moreOptions) {
        return """
                CREATE TABLE %s (order_id BIGINT, `day` DATE, customer ROW<city STRING>, items ARRAY<STRING>)
                WITH ('connector' = 'delta', 'path' = '%s'%s);
                """.formatted(name, path, moreOptions);
    }

    @Test
    void theSqlClientRunsAScriptInBothRuntimes() throws Exception {
        LocalCluster.Outcome outcome = cluster.sql(
                declare("t", ORDERS, "") + declare("earlier", ORDERS, ", 'versionAsOf' = '1'") + """
                SET 'sql-client.execution.result-mode' = 'tableau';
                SET 'execution.runtime-mode' = 'streaming';
                SELECT order_id, items[1] FROM earlier WHERE order_id = 3;
                SET 'execution.runtime-mode' = 'batch';
                SELECT order_id, `day`, t.customer.city FROM t WHERE order_id IN (2, 3, 9, 10);
                """, line -> {});

        assertThat(outcome.succeeded()).as(outcome.output()).isTrue();
        assertThat(Tableau.rows(outcome.output()))
                .containsExactlyInAnyOrder("+I, 3, tea", "2, 2026-03-01, Nairobi", "9, 2026-03-03, Oslo");
        assertThat(cluster.log("taskmanager")).contains("split 0 of version 3");
    }

    @Test
    void flinkRunRunsATableApiJob() throws Exception {
        Path jar = folder.resolve("job.jar");
        String entry = OrdersJob.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry(entry));
            Files.copy(Path.of("target/test-classes", entry), out);
        }

        LocalCluster.Outcome outcome =
                cluster.flink("run", "-c", OrdersJob.class.getName(), jar.toString(), ORDERS.toString());

        assertThat(outcome.succeeded()).as(outcome.output()).isTrue();
        assertThat(outcome.output().lines().filter(line -> line.startsWith("+I")))
                .containsExactlyInAnyOrder("+I[2026-03-01, 59.75]", "+I[2026-03-02, 200.50]", "+I[2026-03-03, 241.00]");
    }

    /** The client prints one exception of a chain, for errors of planning and of the job alike. */
    @ParameterizedTest
    @CsvSource({"_delta_log/00000000000000000003.json, commit of version 3", "Pd, data file Pd/part-00000"})
    void theSqlClientShowsTheErrorThatNamesTheFile(String damaged, String message) throws Exception {
        Path table = folder.resolve("orders");
        FileUtils.copy(
                new org.apache.flink.core.fs.Path(ORDERS.toUri()),
                new org.apache.flink.core.fs.Path(table.toUri()),
                false);
        try (Stream<Path> files = Files.walk(table.resolve(damaged))) {
            Files.writeString(files.filter(Files::isRegularFile).findFirst().orElseThrow(), "{\"add\":");
        }

        LocalCluster.Outcome outcome =
                cluster.sql(declare("t", table, ", 'log.checksum.enabled' = 'false'") + """
                SET 'sql-client.execution.result-mode' = 'tableau';
                SET 'execution.runtime-mode' = 'batch';
                SELECT * FROM t;
                """, line -> {});

        assertThat(outcome.succeeded()).isFalse();
        assertThat(outcome.output()).contains("Cannot read the Delta table at file:" + table, message, "Restore it");
    }
}
