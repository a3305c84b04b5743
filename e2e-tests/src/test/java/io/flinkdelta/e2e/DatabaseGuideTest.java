package io.flinkdelta.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.openlineage.client.OpenLineage;
import io.openlineage.sql.OpenLineageSql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.connector.jdbc.JdbcConnectionOptions;
import org.apache.flink.connector.jdbc.postgres.database.PostgresFactory;
import org.apache.flink.core.execution.JobClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.Driver;

/** Runs the statements of docs/database.md in order, and compares PostgreSQL's rows with Delta Kernel's. */
@Timeout(400)
@Tag("slow")
@EnabledIfEnvironmentVariable(named = "TEST_POSTGRES_PORT", matches = "\\d+")
class DatabaseGuideTest {
    private static final String GUIDE = "docs/database.md";
    private static final String ADDRESS = "127.0.0.1:" + System.getenv("TEST_POSTGRES_PORT");
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** The guide's blocks of Flink SQL. */
    private enum Step {
        DECLARE,
        START,
        RESUME,
        FINISH_OLD_QUERY,
        START_NEW_QUERY,
        START_OVER,
        WITHOUT_KEY
    }

    private static LocalCluster cluster;

    @TempDir
    Path folder;

    private GrowingTable table;
    private Connection database;
    private String savepoint = "";
    private String handover = "";

    @BeforeAll
    static void start() throws Exception {
        Stream<Path> jdbc = Stream.of(
                        JdbcConnectionOptions.class,
                        PostgresFactory.class,
                        OpenLineage.class,
                        OpenLineageSql.class,
                        Driver.class)
                .map(Jars::holding);
        cluster = LocalCluster.start(new Installation(
                Stream.concat(Installation.of(Flink.LIB).lib().stream(), jdbc).toList(),
                List.of(),
                Map.of("metrics.fetcher.update-interval", "100 ms")));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @BeforeEach
    void createTheTables() throws Exception {
        table = new GrowingTable(KernelRows.HISTORY, folder);
        database = DriverManager.getConnection("jdbc:postgresql://" + ADDRESS + "/postgres", "flink", "secret");
        execute("DROP TABLE IF EXISTS accounts");
        execute(block("postgresql", 0));
    }

    @AfterEach
    void freeTheCluster() throws Exception {
        database.close();
        ClusterCleanup.end(cluster);
    }

    @Test
    void theDatabaseStaysEqualToTheTable() throws Throwable {
        table.publish(0, 2);
        JobClient job = submit(Step.START);
        awaitRows(2, false);
        followEach(3, 9);
        blockTheSinkDuring(10, job);

        stopWithSavepoint(job);
        table.publish(11, 13);
        job = submit(Step.RESUME);
        awaitRows(13, false);
        assertThat(cluster.log("jobmanager"))
                .containsPattern("Starting to read the Delta table at \\S+ It is delivered through version 10\\.")
                .containsPattern(
                        "Storing checkpoint or savepoint \\d+ for the Delta table at \\S+ It is delivered through version 10\\.");
        followEach(14, 17);

        stopWithSavepoint(job);
        String position = flink(block("sh", 1));
        assertThat(position).contains(table.root().toString(), "version 18 is next");
        handover = Flink.find("'scan.ending-version' = '(\\d+)'", position);
        table.publish(18, 22);
        submit(Step.FINISH_OLD_QUERY).getJobExecutionResult().get();
        awaitRows(Long.parseLong(handover), false);
        job = submit(Step.START_NEW_QUERY);
        awaitRows(22, true);

        stopWithSavepoint(job);
        table.publish(23, 29);
        vacuum(29);
        session().set("execution.state-recovery.path", savepoint).submit(block(Step.START_NEW_QUERY));
        eventually(() -> assertThat(cluster.log("jobmanager"))
                .containsPattern("Cannot read the Delta table at .* data file .*VACUUM"));
        ClusterCleanup.end(cluster);
        execute(block("postgresql", 1));
        submit(Step.START_OVER);
        awaitRows(29, true);
    }

    @Test
    void aSourceWithoutAKeyKeepsItEqualToo() throws Throwable {
        table.publish(0, 2);
        String script = block(Step.WITHOUT_KEY);
        session().submit(Flink.isAtLeast("2.3") ? script : script.replace("ON CONFLICT DO DEDUPLICATE", ""));
        awaitRows(2, true);
        table.publish(3, 29);
        awaitRows(29, true);
    }

    @Test
    void aJobWithoutCheckpointsIsWarnedOfWhenItIsPlanned() throws Exception {
        table.publish(0, 1);
        String warning = "without checkpoints";
        String plan = "EXPLAIN " + block(Step.START);

        cluster.sql(block(Step.DECLARE) + plan + "RESET 'execution.checkpointing.interval';\n" + plan, line -> {});

        assertThat(cluster.log("sql-client").lines().filter(line -> line.contains(warning)))
                .singleElement()
                .asString()
                .contains("WARN", table.root().toString(), "execution.checkpointing.interval");
    }

    private void followEach(long first, long last) throws Throwable {
        for (long version = first; version <= last; version++) {
            table.publish(version, version);
            awaitRows(version, false);
        }
    }

    /** Makes a commit while the database's table is locked, and watches the metrics of docs/monitoring.md. */
    private void blockTheSinkDuring(long version, JobClient job) throws Throwable {
        EnumeratorMetric age = new EnumeratorMetric(cluster, job.getJobID(), "oldestUndeliveredAge");
        EnumeratorMetric delivered = new EnumeratorMetric(cluster, job.getJobID(), "deliveredVersion");
        eventually(() -> assertThat(delivered.read()).isEqualTo(version - 1));
        execute("BEGIN; LOCK TABLE accounts");
        table.publish(version, version);

        eventually(() -> assertThat(age.read()).isPositive());
        long first = age.read();
        eventually(() -> assertThat(age.read()).isGreaterThan(first + 2_000));
        assertThat(delivered.read()).isEqualTo(version - 1);

        execute("COMMIT");
        awaitRows(version, false);
        eventually(() -> assertThat(age.read()).isEqualTo(0));
        assertThat(delivered.read()).isEqualTo(version);
    }

    /** Deletes the data files that a version does not have, as VACUUM does once their retention is over. */
    private void vacuum(long version) throws Exception {
        List<Path> live = KernelRows.files(table.root(), version);
        try (Stream<Path> files = Files.walk(table.root())) {
            for (Path file : files.filter(file -> file.toString().endsWith(".parquet") && !live.contains(file))
                    .toList()) {
                Files.delete(file);
            }
        }
    }

    private void awaitRows(long version, boolean hasRegion) throws Throwable {
        List<String> expected = KernelRows.of(table.root(), version).stream()
                .map(row -> hasRegion ? row : row.replaceFirst(", \\w+,", ", null,"))
                .sorted()
                .toList();
        assertThat(expected).isNotEmpty();
        eventually(() -> assertThat(databaseRows()).as("version %d", version).isEqualTo(expected));
    }

    private List<String> databaseRows() throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = database.createStatement();
                ResultSet found = statement.executeQuery("SELECT id, p, n FROM accounts")) {
            while (found.next()) {
                rows.add(found.getString(1) + ", " + found.getString(2) + ", " + found.getString(3));
            }
        }
        return rows.stream().sorted().toList();
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute(sql);
        }
    }

    private Session session() throws Exception {
        Session session = Session.streaming(cluster);
        session.script(block(Step.DECLARE));
        return session;
    }

    private JobClient submit(Step step) throws Exception {
        return session().submit(block(step));
    }

    private void stopWithSavepoint(JobClient job) throws Exception {
        savepoint = Flink.find(
                "Path: (\\S+)",
                flink(block("sh", 0).replace("$JOB", job.getJobID().toString())));
    }

    private static String flink(String command) throws Exception {
        return Flink.command(
                cluster, command.strip().replaceAll("^flink |\"", "").split(" ", -1));
    }

    private String block(Step step) throws Exception {
        return block("sql", List.of(Step.values()).indexOf(step));
    }

    /** Returns a block of the guide, with this test's columns, places and intervals for the guide's. */
    private String block(String language, int index) throws Exception {
        return DocumentedSql.blocks(GUIDE, language)
                .get(index)
                .replace("balance", "n")
                .replace("region", "p")
                .replace("'41'", "'" + handover + "'")
                .replace("'10 s'", "'300 ms'")
                .replace("s3://lake/accounts'", table.root() + "', 'scan.poll-interval' = '100 ms'")
                .replace("localhost:5432", ADDRESS)
                .replace("$SAVEPOINTS", folder.resolve("savepoints").toString())
                .replace("$SAVEPOINT", savepoint)
                .replace("$FLINK_HOME/lib/flink-sql-connector-delta-0.1.0.jar", Flink.CONNECTOR.toString());
    }

    private static void eventually(Executable check) throws Throwable {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                check.execute();
                return;
            } catch (AssertionError notYet) {
                if (System.nanoTime() > deadline) {
                    throw notYet;
                }
                Thread.sleep(100);
            }
        }
    }
}
