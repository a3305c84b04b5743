package io.flinkdelta.flink.table.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.Await;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.Replay;
import io.flinkdelta.testing.RunningQuery;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
@ExtendWith(SharedCluster.class)
class LookupJoinTest {
    private static final Path HISTORY = Tables.named("spark-history");
    private static final String COLUMNS = "id BIGINT, p STRING, n BIGINT";
    private static final String RELOAD = "lookup.full-cache.periodic-reload.interval=20 ms";

    @TempDir
    Path folder;

    private static Sql withKeys(Sql sql, long last) {
        return sql.run("""
                CREATE TABLE keys (k BIGINT, now AS PROCTIME()) WITH ('connector' = 'datagen',
                  'fields.k.kind' = 'sequence', 'fields.k.start' = '0', 'fields.k.end' = '%d', 'number-of-rows' = '%d')""".formatted(last, last + 1));
    }

    /** Declares {@code probes}, whose rows come as the test commits them. */
    private TestTable probes(Sql sql) throws IOException {
        TestTable probes = TestTable.create(folder.resolve("probes"));
        sql.set("parallelism.default", "1")
                .run(
                        "CREATE TABLE probes (id BIGINT, now AS PROCTIME()) WITH ('connector' = 'delta', 'path' = '%s', 'scan.poll-interval' = '10 ms')"
                                .formatted(probes.root()));
        return probes;
    }

    private static void probe(TestTable probes, long id) throws IOException {
        probes.commit(probes.addIds(UUID.randomUUID().toString(), id, id + 1));
    }

    /** Waits until two more checks have begun. By then, one that began after the last change has ended. */
    private static void awaitReload() throws Exception {
        Supplier<Integer> checks =
                () -> Collections.frequency(RecordingFileSystem.operations(), "open _last_checkpoint");
        int before = checks.get();
        Await.until(() -> checks.get() >= before + 4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyProbeFindsTheLoadedTable(boolean isBatch) throws IOException {
        Sql sql = withKeys(isBatch ? Sql.batch() : Sql.streaming(), 3000).declare(HISTORY, COLUMNS);

        assertThat(sql.values("SELECT id, p, n FROM keys JOIN t FOR SYSTEM_TIME AS OF now ON k = id"))
                .containsExactlyInAnyOrderElementsOf(KernelOracle.rows(HISTORY, 29));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "scan.version=12 | 12",
                "scan.ending-version=7 | 7",
                "scan.on-change=changelog | 29",
                "scan.starting-version=3 | 29",
                "lookup.full-cache.timed-reload.iso-time=03:30Z | 29",
                "lookup.cache=Full | 29"
            })
    void aDdlThatServesAStreamServesALookup(String option, long version) throws IOException {
        Sql sql = withKeys(Sql.streaming(), 3000)
                .declare(
                        HISTORY,
                        COLUMNS + ", v BIGINT METADATA FROM 'commit-version' VIRTUAL, PRIMARY KEY (id) NOT ENFORCED",
                        option);

        assertThat(sql.values(
                        "SELECT id, p, n FROM keys JOIN t FOR SYSTEM_TIME AS OF now ON k = id WHERE v = " + version))
                .containsExactlyInAnyOrderElementsOf(KernelOracle.rows(HISTORY, version));
    }

    /** A function of the user's leaves the equalities to Flink, which makes constant keys of them. */
    public static final class Always extends ScalarFunction {
        private static final long serialVersionUID = 1L;

        public boolean eval(Long id) {
            return true;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"b", "sh", "i", "l", "note", "m", "w", "ok", "bin", "d", "ts", "ntz"})
    void keysOfEveryTypeMatchAsInAnOrdinaryJoin(String key) {
        Sql sql = Sql.batch()
                .catalog(Tables.named(""))
                .run("CREATE TABLE t (now AS PROCTIME()) LIKE lake.`default`.`spark-partition-types`");
        String query = "SELECT a.id, d.id FROM t a LEFT JOIN t %s d ON a.%2$s = d.%2$s";

        assertThat(sql.query(query.formatted("FOR SYSTEM_TIME AS OF a.now", key)))
                .containsExactlyInAnyOrderElementsOf(sql.query(query.formatted("", key)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "d.n = 5",
                "d.n = 5.0",
                "d.p = 'a'",
                "d.small = 5",
                "d.exact = 5",
                "d.exact = 5.0",
                "d.`real` = 5"
            })
    void soDoConstants(String condition) throws IOException {
        TestTable table =
                TestTable.create(folder, "n:long", "p:string", "small:byte", "exact:decimal(9,2)", "real:double");
        table.commit(TestTable.add(
                "f",
                table.writeIds("f", 1, 2),
                "'partitionValues':{'n':'5','p':'a','small':'5','exact':'5.00','real':'5.0'}"));
        Sql sql = withKeys(Sql.streaming(), 2)
                .declare(folder, "id BIGINT, n BIGINT, p STRING, small TINYINT, exact DECIMAL(9, 2), `real` DOUBLE");
        sql.session().createTemporaryFunction("always", Always.class);

        assertThat(sql.query("SELECT k FROM keys JOIN t FOR SYSTEM_TIME AS OF now d ON k = d.id AND always(d.id) AND "
                        + condition))
                .containsExactly("1");
    }

    @Test
    void nestedValuesAreKeptButAreNoKeys() {
        Sql sql = withKeys(Sql.batch(), 1000)
                .catalog(Tables.named(""))
                .run("CREATE TABLE t (now AS PROCTIME()) LIKE lake.`default`.`spark-nested-evolution`");

        assertThat(sql.query("SELECT kv, r, xs FROM keys JOIN t FOR SYSTEM_TIME AS OF keys.now ON k = id"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(sql.query("SELECT kv, r, xs FROM t"));
        sql.assertFails("SELECT a.id FROM t a JOIN t FOR SYSTEM_TIME AS OF a.now d ON a.xs = d.xs")
                .contains("cannot have a key of type ARRAY");
    }

    @Test
    void theSizeCountsOnlyTheColumnsAndRowsThatAreUsed() throws IOException {
        TestTable table = TestTable.create(folder, "p:string");
        String wide = "w".repeat(1000);
        table.commit(TestTable.add("f", table.writeIds("f", 0, 100), "'partitionValues':{'p':'" + wide + "'}"))
                .commit(TestTable.add("missing", 1000, "'partitionValues':{'p':'x'}"));
        Sql sql = withKeys(Sql.streaming(), 200)
                .declare(folder, "id BIGINT, p STRING", "lookup.full-cache.max-size=50 kb");
        String query = "SELECT %s FROM keys JOIN t FOR SYSTEM_TIME AS OF now ON k = id AND p <> 'x' %s";

        assertThat(
                        sql.query(
                                "SELECT id FROM keys JOIN t /*+ OPTIONS('scan.version' = '1') */ FOR SYSTEM_TIME AS OF now ON k = id"))
                .hasSize(100);
        assertThat(sql.query(query.formatted("p", "AND id < 10"))).hasSize(10).containsOnly(wide);
        sql.assertFails(query.formatted("p", ""))
                .contains(folder.toString(), "Version 2 does not fit", "'lookup.full-cache.max-size' is 50.000kb");
    }

    @Test
    void cachesSpillOnceTheirHeapIsTakenAndGiveItBack() throws Exception {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("f", 0, 20_000));
        Sql sql = withKeys(Sql.batch(), 20_000).declare(folder, "id BIGINT");
        Await.until(() -> CacheBlock.reservedHeap() == 0);
        long taken = CacheBlock.HEAP_BUDGET - 200_000;

        assertThat(CacheBlock.reserve(taken)).isTrue();
        try {
            assertThat(
                            sql.query(
                                    "SELECT COUNT(*) FROM keys JOIN t FOR SYSTEM_TIME AS OF now a ON k = a.id JOIN t FOR SYSTEM_TIME AS OF now b ON k + 1 = b.id"))
                    .containsExactly("19999");
            Await.until(() -> CacheBlock.reservedHeap() == taken);
        } finally {
            CacheBlock.reserve(-taken);
        }
    }

    @Test
    void aSmallerVersionGivesBackTheDifference() throws Exception {
        TestTable table = TestTable.create(folder.resolve("dimension"));
        table.commit(table.addIds("large", 0, 20_000));
        Sql sql = Sql.streaming().declare(table.root(), "id BIGINT", RELOAD);
        probe(probes(sql), 1);

        try (RunningQuery query =
                sql.start("SELECT t.id FROM probes JOIN t FOR SYSTEM_TIME AS OF now ON probes.id = t.id")) {
            assertThat(query.take(1)).containsExactly("1");
            assertThat(CacheBlock.reservedHeap()).isGreaterThan(700_000);

            table.commit(TestTable.remove("large"), table.addIds("small", 0, 1));
            Await.until(() -> CacheBlock.reservedHeap() < 1000);
        }
    }

    @Test
    void zerosAndNaNMatchAsInAnOrdinaryJoin() throws IOException {
        TestTable table = TestTable.create(folder, "x:double");
        String columns = "id BIGINT, x DOUBLE, now AS PROCTIME()";
        List<String> values = List.of("0.0", "-0.0", "NaN");
        for (int id = 0; id < values.size(); id++) {
            table.commit(TestTable.add(
                    "f" + id,
                    table.writeIds("f" + id, id, id + 1),
                    "'partitionValues':{'x':'" + values.get(id) + "'}"));
        }
        Sql sql = Sql.streaming().declare(folder, columns, "scan.mode=bounded");
        String query = "SELECT a.id, d.id FROM t a JOIN t %s d ON a.x = d.x";

        assertThat(sql.query(query.formatted("FOR SYSTEM_TIME AS OF a.now")))
                .containsExactlyInAnyOrder("0, 0", "1, 1", "2, 2")
                .containsExactlyInAnyOrderElementsOf(sql.query(query.formatted("")));
        // Flink makes a key of the constant.
        String filtered = "SELECT d.id FROM t a JOIN t FOR SYSTEM_TIME AS OF a.now d ON a.id = d.id AND %s = 0E0";
        for (Sql session : List.of(sql, Sql.batch().declare(folder, columns))) {
            session.assertFails(filtered.formatted("d.x")).contains("-0.0", "ABS(x)");
            assertThat(session.query(filtered.formatted("ABS(d.x)"))).containsExactlyInAnyOrder("0", "1");
        }
    }

    @Test
    @Tag("flink-internals")
    void aFirstLoadThatFailsLetsNoProbeThrough() throws Exception {
        TestTable.create(folder).commit(TestTable.add("missing"));
        Sql sql = withKeys(Sql.streaming(), 5).declare(folder, "id BIGINT");

        try (RunningQuery query = sql.start("SELECT k, id FROM keys LEFT JOIN t FOR SYSTEM_TIME AS OF now ON k = id")) {
            query.assertFailsNext().contains("missing", "VACUUM");
        }
    }

    /** apache/paimon#3605 */
    @ParameterizedTest
    @ValueSource(strings = {"FIXED_DELAY", "fixed_rate"})
    @Tag("flink-internals")
    void anUpdateTakesARowOutOfTheFilterAndAnUnchangedVersionIsNotReadAgain(String mode) throws Exception {
        TestTable table = TestTable.create(folder.resolve("dimension"), "p:string");
        table.commit(TestTable.add("old", table.writeIds("old", 1, 2), "'partitionValues':{'p':'x'}"));
        Sql sql = Sql.streaming()
                .declare(
                        RecordingFileSystem.watch(table.root()),
                        "id BIGINT, p STRING",
                        RELOAD,
                        "lookup.full-cache.periodic-reload.schedule-mode=" + mode);
        TestTable probes = probes(sql);

        try (RunningQuery query = sql.start(
                "SELECT probes.id, t.id FROM probes LEFT JOIN t FOR SYSTEM_TIME AS OF now ON probes.id = t.id AND p = 'x'")) {
            probe(probes, 1);
            assertThat(query.take(1)).containsExactly("1, 1");
            awaitReload();
            assertThat(RecordingFileSystem.operations()).containsOnlyOnce("open old");

            table.commit(
                    TestTable.remove("old"),
                    TestTable.add("new", table.writeIds("new", 1, 2), "'partitionValues':{'p':'y'}"));
            awaitReload();
            probe(probes, 1);
            assertThat(query.take(1)).containsExactly("1, null");
        }
    }

    /** Every version has the key in three files, and each probe must see all three of one version. */
    @Test
    void versionsAreSwappedWhole() throws Exception {
        TestTable table = TestTable.create(folder);
        String[] adds = {table.addIds("a", 0, 500), table.addIds("b", 0, 500), table.addIds("c", 0, 500)};
        table.commit(adds);
        Sql sql = withKeys(Sql.streaming().set("parallelism.default", "1"), 1_000_000)
                .declare(folder, "id BIGINT, v BIGINT METADATA FROM 'commit-version' VIRTUAL", RELOAD);

        try (RunningQuery query =
                sql.start("SELECT k, v FROM keys LEFT JOIN t FOR SYSTEM_TIME AS OF now ON MOD(k, 500) = id")) {
            for (int version = 1; version < 6; ) {
                List<String> rows = query.take(3);
                assertThat(rows).containsOnly(rows.get(0)).noneMatch(row -> row.endsWith("null"));
                if (rows.get(0).endsWith(", " + version)) {
                    table.commit(adds);
                    version++;
                }
            }
        }
    }

    @Test
    void itGoesOnAfterSchemaChangesAndAShortOutage() throws Exception {
        Replay table = new Replay("spark-column-mapping-name", folder, 1);
        Sql sql = Sql.streaming()
                .declare(
                        RecordingFileSystem.watch(table.root()),
                        "id BIGINT, a INT, v BIGINT METADATA FROM 'commit-version' VIRTUAL",
                        RELOAD,
                        "lookup.max-retries=10");
        TestTable probes = probes(sql);
        List<Object> row =
                KernelOracle.rows(Tables.named("spark-column-mapping-name"), 1).get(0);

        try (RunningQuery query =
                sql.start("SELECT a, v FROM probes JOIN t FOR SYSTEM_TIME AS OF now ON probes.id = t.id")) {
            probe(probes, (Long) row.get(0));
            assertThat(query.take(1)).containsExactly(row.get(1) + ", 1");

            RecordingFileSystem.fail("list _delta_log");
            int lists = Collections.frequency(RecordingFileSystem.operations(), "list _delta_log");
            Await.until(() -> Collections.frequency(RecordingFileSystem.operations(), "list _delta_log") > lists + 1);
            // They swap the names of a and b.
            table.publishUpTo(5);
            RecordingFileSystem.fail("");
            awaitReload();
            probe(probes, (Long) row.get(0));
            assertThat(query.take(1)).containsExactly(row.get(1) + ", 5");
        }
    }

    /** Notes the versions that a job has joined. */
    public static final class Note extends ScalarFunction {
        private static final long serialVersionUID = 1L;
        private static final Set<Long> SEEN = ConcurrentHashMap.newKeySet();

        public Long eval(Long version) {
            SEEN.add(version);
            return version;
        }
    }

    /** Of the two tasks, one gets no row, so it keeps the failed cache. The other is restarted alone. */
    @Test
    @Timeout(40)
    @Tag("flink-internals")
    void aRestartedTaskRecoversFromALongOutage() throws Exception {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("f", 0, 1));
        Sql sql = Sql.streaming()
                .set("restart-strategy.type", "fixed-delay")
                .set("restart-strategy.fixed-delay.attempts", "1000")
                .set("restart-strategy.fixed-delay.delay", "50 ms")
                .declare(
                        RecordingFileSystem.watch(folder),
                        "id BIGINT, v BIGINT METADATA FROM 'commit-version' VIRTUAL",
                        RELOAD,
                        "lookup.max-retries=0")
                .run("CREATE TABLE sink (v BIGINT) WITH ('connector' = 'blackhole')");
        sql.session().createTemporaryFunction("note", Note.class);
        JobClient job = withKeys(sql, 1_000_000)
                .session()
                .executeSql(
                        "INSERT INTO sink SELECT note(v) FROM (SELECT * FROM keys WHERE MOD(k, 2) = 0) JOIN t FOR SYSTEM_TIME AS OF now ON MOD(k, 3) = id")
                .getJobClient()
                .orElseThrow();
        Await.until(() -> Note.SEEN.contains(1L));

        RecordingFileSystem.fail("open g");
        table.commit(table.addIds("g", 1, 2));
        Await.until(() -> RecordingFileSystem.operations().contains("open g"));
        RecordingFileSystem.fail("");

        Await.until(() -> Note.SEEN.contains(2L));
        assertThat(job.getJobStatus().get().isTerminalState()).isFalse();
        job.cancel().get();
    }

    @Test
    @Tag("flink-internals")
    void aCompiledPlanLooksUpWithItsFilter() throws Exception {
        Sql sql = withKeys(Sql.streaming(), 3000)
                .declare(HISTORY, COLUMNS)
                .run("CREATE TABLE sink (id BIGINT) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%s')"
                        .formatted(folder));
        String plan = sql.session()
                .compilePlanSql(
                        "INSERT INTO sink SELECT id FROM keys JOIN t FOR SYSTEM_TIME AS OF now ON k = id AND p = 'a'")
                .asJsonString();

        sql.session().executePlan(PlanReference.fromJsonString(plan)).await();

        assertThat(sql.query("SELECT id FROM sink"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(
                        sql.query("SELECT id FROM t /*+ OPTIONS('mode' = 'batch') */ WHERE p = 'a'"));
    }

    @Test
    void aTableThatIsCreatedAgainFailsTheJob() throws Exception {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("f", 0, 1));
        Sql sql =
                withKeys(Sql.streaming(), 1_000_000).declare(folder, "id BIGINT", RELOAD, "log.checksum.enabled=false");

        try (RunningQuery query = sql.start("SELECT k FROM keys JOIN t FOR SYSTEM_TIME AS OF now ON k = id")) {
            assertThat(query.take(1)).containsExactly("0");
            new TestTable(folder).commit(TestTable.PROTOCOL, TestTable.metadata("second-table"));

            query.assertFailsNext().contains("version 1 of table id first-table", "created again");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "lookup.cache=PARTIAL | must be FULL",
                "lookup.full-cache.reload-strategy=timed | lookup.full-cache.timed-reload.iso-time",
                "lookup.full-cache.timed-reload.iso-time=3 am | such as 03:30",
                "lookup.full-cache.timed-reload.iso-time=03:30;" + RELOAD + " | contradict",
                "lookup.max-retries=-1 | 0 or more"
            })
    void wrongOptionsAreRefused(String options, String message) {
        withKeys(Sql.streaming(), 1)
                .declare(HISTORY, COLUMNS, options.split(";"))
                .assertFails("SELECT n FROM keys JOIN t FOR SYSTEM_TIME AS OF now ON k = id")
                .contains(message);
    }
}
