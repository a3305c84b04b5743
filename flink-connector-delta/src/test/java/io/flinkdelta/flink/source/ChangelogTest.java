package io.flinkdelta.flink.source;

import static io.flinkdelta.testing.Sql.Changed.fold;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.testing.DeletionVectors;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
@ExtendWith(SharedCluster.class)
class ChangelogTest {
    private static final String KEYED = "id BIGINT, p STRING, n BIGINT, PRIMARY KEY (id) NOT ENFORCED";

    @TempDir
    Path folder;

    private static Sql changelog(Path table, String columns, long first, long last) {
        return Sql.streaming()
                .set("parallelism.default", "4")
                .declare(
                        table,
                        columns,
                        "scan.on-change=changelog",
                        "scan.starting-version=" + first,
                        "scan.ending-version=" + last);
    }

    /** Returns the rows that the first list has more often than the second, each prefixed with a sign. */
    private static List<String> minus(List<List<Object>> one, List<List<Object>> other, String sign) {
        Map<List<Object>, Integer> spare = new HashMap<>();
        other.forEach(row -> spare.merge(row, 1, Integer::sum));
        return one.stream()
                .filter(row -> spare.merge(row, -1, Integer::sum) < 0)
                .map(row -> sign + row)
                .toList();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            value = {
                "spark-history | id BIGINT, p STRING, n BIGINT",
                "spark-history | " + KEYED,
                "delta-rs-history | " + KEYED,
                "spark-repartitioned | id BIGINT, p STRING, n BIGINT",
                "spark-changes-restore | k INT, s STRING, xs ARRAY<INT>",
                "spark-changes-restore-feed | k INT, s STRING, xs ARRAY<INT>"
            })
    void eachCommitGivesJustTheDifferenceOfItsSnapshots(String name, String columns) throws IOException {
        Path table = Tables.named(name);
        long last = new DeltaLog(Tables.open(table)).newestVersion();
        List<String> expected = new ArrayList<>();
        List<List<Object>> before = List.of();
        for (long version = 0; version <= last; version++) {
            List<List<Object>> after = KernelOracle.rows(table, version);
            expected.addAll(minus(before, after, "-"));
            expected.addAll(minus(after, before, "+"));
            before = after;
        }

        List<Sql.Changed> changes = changelog(table, columns, 0, last).changes("SELECT * FROM t");

        assertThat(changes.stream()
                        .map(change -> (change.adds() ? "+" : "-") + change.values())
                        .sorted())
                .isEqualTo(expected.stream().sorted().toList());
        assertThat(fold(changes)).containsExactlyInAnyOrderElementsOf(before);
    }

    /** Version 3 deletes by a rewrite, and version 4 updates. The job has not emitted the rows that it retracts. */
    @Test
    void anUpdateIsAPairOnlyUnderAPrimaryKey() {
        String type = ", kind STRING METADATA FROM 'change-type' VIRTUAL";
        Path table = Tables.named("spark-history");

        assertThat(changelog(table, KEYED + type, 3, 4).query("SELECT id, n, kind FROM t WHERE id IN (5, 14)"))
                .containsExactlyInAnyOrder(
                        "-D[14, 98, delete]", "-U[5, 35, update_preimage]", "+U[5, 36, update_postimage]")
                .containsSubsequence("-U[5, 35, update_preimage]", "+U[5, 36, update_postimage]");
        assertThat(changelog(table, "id BIGINT, n BIGINT", 3, 4).query("SELECT * FROM t WHERE id = 5"))
                .containsExactlyInAnyOrder("-D[5, 35]", "5, 36");
        assertThat(changelog(table, KEYED, 4, 4).query("SELECT id, p FROM t"))
                .as("no column that it reads changes")
                .isEmpty();
    }

    @Test
    void aRowThatAnUpdateTakesOutOfTheFilterIsDeleted() {
        assertThat(changelog(Tables.named("spark-history"), KEYED, 4, 4)
                        .query("SELECT id, n FROM t WHERE id < 50 AND n = 35"))
                .containsExactly("-D[5, 35]");
    }

    /** OPTIMIZE shreds the values in version 4, and then rows are deleted and updated by a rewrite. */
    @ParameterizedTest
    @ValueSource(strings = {"v VARIANT", "v STRING", "v ROW<price VARIANT, a MAP<STRING, ARRAY<VARIANT>>, z STRING>"})
    void aVariantIsRetractedAsItWasInsertedHoweverItIsStored(String column) {
        Sql sql = changelog(Tables.named("spark-variant-history"), "id BIGINT, " + column, 0, 6);

        List<Sql.Changed> changes = sql.changes("SELECT * FROM t");

        assertThat(fold(changes)).hasSize(30);
        assertThat(changes).hasSize(40 + 10 + 2);
    }

    /** Flink finds the row to retract from a join by its bytes. */
    @Test
    void aJoinRetractsAVariantThatWasShreddedSince() {
        Sql sql = changelog(Tables.named("spark-variant-history"), "id BIGINT, v VARIANT", 0, 6);

        List<Sql.Changed> changes =
                sql.changes("SELECT a.id, b.id, a.v FROM t a JOIN t b ON MOD(a.id, 2) = MOD(b.id, 2)");

        assertThat(fold(changes)).hasSize(2 * 15 * 15);
    }

    @Test
    void rowIdsFollowRowsThroughRewrites() {
        Path table = Tables.named("spark-row-tracking");
        String columns =
                "id BIGINT, n INT, rid BIGINT METADATA FROM 'row-id' VIRTUAL, rv BIGINT METADATA FROM 'row-commit-version' VIRTUAL";

        assertThat(fold(changelog(table, columns, 0, 7).changes("SELECT * FROM t")))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(
                        Sql.batch().declare(table, columns).values("SELECT * FROM t"));
    }

    @Test
    void aRemoveThatHasOnlyItsPathIsLookedUp() throws IOException {
        TestTable table = TestTable.create(folder, "p:string");
        table.commit(
                        TestTable.add("a b", table.writeIds("a b", 0, 1), "'partitionValues':{'p':'x'}"),
                        TestTable.add("c", table.writeIds("c", 1, 2), "'partitionValues':{'p':null}"))
                .commit(TestTable.remove("a%20b"), TestTable.remove("never-added"))
                .commit("{'remove':{'path':'c','dataChange':true,'size':0,'partitionValues':{}}}");

        assertThat(changelog(folder, "id BIGINT, p STRING", 2, 3).query("SELECT * FROM t"))
                .containsExactlyInAnyOrder("-D[0, x]", "-D[1, null]");
    }

    @Test
    void aVectorThatIsSwappedDeletesSomeRowsAndBringsOthersBack() throws IOException {
        TestTable table = TestTable.create(folder);
        long size = table.writeIds("f", 0, 3000);
        String before = "'partitionValues':{},'deletionVector':{" + DeletionVectors.inline(1, 1500, 2999) + "}";
        table.commit(TestTable.add("f", size, before))
                .commit(
                        TestTable.add(
                                "f",
                                size,
                                "'partitionValues':{},'deletionVector':{" + DeletionVectors.inline(0, 1500, 2000)
                                        + "}"),
                        TestTable.add("f", size, before).replace("'add'", "'remove'"));

        assertThat(changelog(folder, "id BIGINT", 2, 2)
                        .query("SELECT * FROM t /*+ OPTIONS('scan.split.target-size' = '4 kb') */"))
                .containsExactlyInAnyOrder("-D[0]", "-D[2000]", "1", "2999");
    }

    @Test
    void aCompiledPlanWithItsOwnParallelismAndALimitRuns() throws Exception {
        Sql sql = changelog(Tables.named("spark-repartitioned"), "id BIGINT, p STRING", 0, 4);
        String query = "SELECT id FROM t /*+ OPTIONS('scan.parallelism' = '3') */";
        sql.session().executeSql("CREATE TABLE nowhere (id BIGINT) WITH ('connector' = 'blackhole')");

        sql.session().compilePlanSql("INSERT INTO nowhere " + query).execute().await();

        assertThat(fold(sql.changes(query + " LIMIT 3")))
                .containsExactlyInAnyOrder(List.of(6L), List.of(7L), List.of(8L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"row-index", "file.size"})
    void whereARowIsStoredIsRefusedExceptInASnapshot(String key) {
        Path table = Tables.named("spark-repartitioned");
        String columns = "id BIGINT, m BIGINT METADATA FROM '" + key + "' VIRTUAL";

        changelog(table, columns, 0, 4).assertFails("SELECT * FROM t").contains(key, "'changelog'");
        assertThat(Sql.batch()
                        .declare(table, columns, "scan.on-change=changelog")
                        .query("SELECT * FROM t"))
                .hasSize(3);
    }
}
