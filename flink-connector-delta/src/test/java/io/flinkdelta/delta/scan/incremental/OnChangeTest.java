package io.flinkdelta.delta.scan.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.DeletionVectors;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
@ExtendWith(SharedCluster.class)
class OnChangeTest {
    @TempDir
    Path folder;

    private static String in(String partition, long... deleted) throws IOException {
        return "'partitionValues':{'p':'" + partition + "'}"
                + (deleted.length == 0 ? "" : ",'deletionVector':{" + DeletionVectors.inline(deleted) + "}");
    }

    private static String removeOf(String add) {
        return add.replace("'add'", "'remove'");
    }

    @BeforeEach
    void createTable() throws IOException {
        TestTable table = TestTable.create(folder, "p:string");
        long size = table.writeIds("a", 0, 3);
        String a = TestTable.add("a", size, in("a"));
        String aLessOne = TestTable.add("a", size, in("a", 0));
        String aLessTwo = TestTable.add("a", size, in("a", 1, 2));
        String b = TestTable.add("b", table.writeIds("b", 10, 11), in("b"));
        String c = TestTable.add("c", table.writeIds("c", 20, 22), in("b"));
        String d = TestTable.add("d", table.writeIds("d", 21, 23), in("b"));
        String e = TestTable.add("e", table.writeIds("e", 21, 23), in("b"));
        String idle = "{'commitInfo':{'operation':'MERGE','operationMetrics':{'numTargetRowsInserted':'0',"
                + "'numTargetRowsUpdated':'0','numTargetRowsDeleted':'0'}}}";
        table.commit(a, b, c, c) // 1 appends, and names a file twice
                .commit(TestTable.remove("b")) // 2 deletes a file
                .commit(removeOf(a), aLessOne) // 3 grows a vector
                .commit(removeOf(c), d) // 4 rewrites
                .commit(removeOf(d).replace("true", "false"), e.replace("true", "false")) // 5 compacts
                .commit(idle, removeOf(e), d) // 6 copies
                .commit("{'commitInfo':{'operation':'RESTORE'}}", removeOf(aLessOne), aLessTwo); // 7 brings a row back
    }

    private Sql declare(Sql sql, String mode, int first, int last) {
        return sql.declare(
                folder,
                "id BIGINT, p STRING",
                "scan.on-change=" + mode,
                "scan.starting-version=" + first,
                "scan.ending-version=" + last);
    }

    @ParameterizedTest
    @CsvSource({
        "fail, 0, 1, TRUE, 0 1 2 10 20 21",
        "fail, 5, 6, TRUE, ''",
        "fail, 1, 2, p = 'a', 0 1 2",
        "fail, 4, 4, UPPER(p) <> 'B' AND id > 0, ''",
        "ignore-deletes, 1, 3, TRUE, 0 1 2 10 20 21",
        "ignore-deletes, 1, 6, p = 'a', 0 1 2",
        "skip-commit, 1, 7, TRUE, 0 1 2 10 20 21",
        "re-emit, 2, 7, TRUE, 0 1 2 21 22"
    })
    void modesGiveTheirRowsWithSkippingOnOrOff(String mode, int first, int last, String filter, String ids) {
        for (String skips : List.of("true", "false")) {
            String query = "SELECT id FROM t /*+ OPTIONS('scan.skipping.enabled' = '%s') */ WHERE %s ORDER BY id"
                    .formatted(skips, filter);

            assertThat(String.join(" ", declare(Sql.batch(), mode, first, last).query(query)))
                    .isEqualTo(ids);
        }
    }

    /** The last filter rules the files out by their statistics at most, which is no partition. */
    @ParameterizedTest
    @CsvSource({
        "fail, 1, TRUE, Version 2 deletes rows",
        "fail, 1, p = 'a', Version 3 deletes rows",
        "ignore-deletes, 1, TRUE, Version 4 updates or rewrites rows",
        "ignore-deletes, 5, TRUE, Version 7 updates or rewrites rows",
        "fail, 4, id < 0, Version 4 updates or rewrites rows"
    })
    void modesFailAtTheCommitThatTheyCannotTake(String mode, int first, String filter, String message) {
        declare(Sql.batch(), mode, first, 7)
                .assertFails("SELECT id FROM t WHERE " + filter)
                .contains(message, "'scan.on-change' is '" + mode + "'");
    }

    @Test
    void theFeedFailsWhereItWasOff() {
        declare(Sql.batch(), "change-feed", 1, 7)
                .assertFails("SELECT * FROM t")
                .contains("In version 1 the change data feed is off");
    }

    /** In this table an update has change files, an append has none, and a RESTORE swaps vectors. */
    @Test
    void theFeedGivesEachChangeAsARow() throws IOException {
        Path table = Tables.named("spark-changes-restore-feed");
        Sql sql = Sql.batch()
                .declare(
                        table,
                        "k INT, s STRING, xs ARRAY<INT>, kind STRING METADATA FROM 'change-type' VIRTUAL, v BIGINT METADATA FROM 'commit-version' VIRTUAL",
                        "readChangeFeed=true",
                        "startingVersion=0");

        List<List<Object>> feed =
                sql.values("SELECT * FROM t ORDER BY v, kind LIKE '%insert' OR kind LIKE '%postimage'");

        List<List<Object>> rows = new ArrayList<>();
        for (long version = 0; version <= 9; version++) {
            for (List<Object> change : feed) {
                if (change.get(4).equals(version)) {
                    boolean adds =
                            change.get(3).equals("insert") || change.get(3).equals("update_postimage");
                    assertThat(adds ? rows.add(change.subList(0, 3)) : rows.remove(change.subList(0, 3)))
                            .isTrue();
                }
            }
            assertThat(rows)
                    .as("version %d", version)
                    .containsExactlyInAnyOrderElementsOf(KernelOracle.rows(table, version));
        }
        assertThat(sql.query("SELECT DISTINCT kind FROM t WHERE v = 4"))
                .containsExactlyInAnyOrder("update_preimage", "update_postimage");
        assertThat(sql.query("SELECT COUNT(*) FROM t")).containsExactly(String.valueOf(feed.size()));
    }

    @Test
    void aChangeFileWithoutItsTypesIsAnError(@TempDir Path other) throws IOException {
        TestTable table = new TestTable(other)
                .commit(
                        TestTable.PROTOCOL,
                        TestTable.metadataWith("t", TestTable.fields(), "", "'delta.enableChangeDataFeed':'true'"));
        table.commit(table.addIds("changes", 0, 1).replace("'add'", "'cdc'"));

        Sql.batch()
                .declare(other, "id BIGINT", "readChangeFeed=true", "startingVersion=0")
                .assertFails("SELECT * FROM t")
                .contains("change file changes of version 1", "no _change_type");
    }

    @Test
    void theFeedRefusesRowIds() {
        Sql.batch()
                .declare(
                        Tables.named("spark-row-tracking"),
                        "id BIGINT, r BIGINT METADATA FROM 'row-id' VIRTUAL",
                        "readChangeFeed=true",
                        "startingVersion=0")
                .assertFails("SELECT * FROM t")
                .contains("'row-id'", "change files do not have it");
    }

    /** The column is a partition column in the newest version alone. */
    @Test
    void aggregatesOverCommitsDoNotTrustTheNewestPartitions() {
        Sql sql = Sql.batch()
                .declare(
                        Tables.named("spark-repartitioned"),
                        "id BIGINT, n BIGINT",
                        "startingVersion=0",
                        "endingVersion=2",
                        "ignoreChanges=true");

        assertThat(sql.query("SELECT MIN(n), MAX(n), COUNT(*) FROM t")).containsExactly("0, 49, 10");
    }
}
