package io.flinkdelta.flink.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
@ExtendWith(SharedCluster.class)
class SystemTablesTest {
    private static final Path EXAMPLES = Path.of("../examples").toAbsolutePath().normalize();

    private final Sql sql = Sql.batch()
            .catalog(Tables.named(""), "'allow-outside-paths' = 'true'")
            .run("USE CATALOG lake");

    @Test
    void historyHasEachCommitWithTheTimeThatTimeTravelUses() {
        assertThat(sql.query("SELECT version, commit_time, operation, operation_parameters['mode'], is_blind_append"
                        + " FROM `spark-time-travel-in-commit$history` WHERE version IN (3, 4)"))
                .containsExactlyInAnyOrder(
                        "3, 2026-12-25T08:45:18.438Z, SET TBLPROPERTIES, null, true",
                        "4, 2026-12-25T08:45:19.178Z, WRITE, Append, true");
        assertThat(sql.query("SELECT COUNT(*), MAX(version) FROM `spark-history$history`"))
                .containsExactly("30, 29");
        assertThat(sql.query("SELECT DISTINCT engine_info FROM `delta-rs-history$HISTORY`"))
                .singleElement()
                .asString()
                .startsWith("delta-rs");
    }

    @Test
    void aLimitReadsOnlyTheNewestCommits() throws IOException {
        Sql lake =
                Sql.batch().catalog(RecordingFileSystem.watch(Tables.named(""))).run("USE CATALOG lake");

        assertThat(lake.query("SELECT version FROM `spark-history$history` LIMIT 2"))
                .containsExactly("29", "28");
        assertThat(RecordingFileSystem.operations()).contains("open 28.json").doesNotContain("open 27.json");
    }

    @Test
    void aCommitWithoutItsInfoHasAVersionAndATime(@TempDir Path folder) throws IOException {
        TestTable.create(folder).commit("{'commitInfo':{'userMetadata':{'a':1},'operationMetrics':7}}");

        assertThat(sql.query(
                        "SELECT version, operation, user_metadata, operation_metrics, commit_time IS NULL FROM `%s$history`"
                                .formatted(folder)))
                .containsExactly("1, null, {\"a\":1}, {}, false", "0, null, null, {}, false");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spark-deletion-vectors",
                "spark-partition-strings",
                "spark-checkpoint-v2",
                "spark-checkpoint-struct-statistics"
            })
    void filesAreThoseThatAScanReads(String name) {
        sql.run(
                "CREATE TEMPORARY TABLE t (uri STRING METADATA FROM 'file.path' VIRTUAL, size BIGINT METADATA FROM 'file.size' VIRTUAL) LIKE `%s`"
                        .formatted(name));

        assertThat(sql.query("SELECT path, size_in_bytes, num_rows FROM `%s$files` WHERE num_rows > 0".formatted(name)))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(sql.query("SELECT uri, size, COUNT(*) FROM t GROUP BY uri, size"));
    }

    @Test
    void filesOfAnyVersionInEitherRuntime() {
        Sql lake = Sql.streaming().catalog(EXAMPLES).run("USE CATALOG lake");
        String query = "SELECT partition_values, num_rows, num_deleted_rows FROM ";

        assertThat(lake.query(query + "`orders$files`"))
                .containsExactlyInAnyOrder(
                        "{day=2026-03-01}, 3, 1", "{day=2026-03-02}, 4, 0", "{day=2026-03-03}, 3, 1");
        assertThat(lake.query(query + "`orders@v1$files`"))
                .containsExactlyInAnyOrder("{day=2026-03-01}, 4, 0", "{day=2026-03-02}, 4, 0")
                .isEqualTo(lake.query(query + "`orders$files` /*+ OPTIONS('versionAsOf' = '1') */"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"spark-deletion-vectors", "spark-partition-strings", "spark-history@v20"})
    void partitionsAddUpTheirFiles(String name) {
        String sums = "SELECT CAST(partition_values AS STRING), %s FROM `" + name + "$%s`";

        assertThat(sql.query(sums.formatted(
                        "num_files, size_in_bytes, modification_time, num_rows, num_deleted_rows", "partitions")))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(sql.query(sums.formatted(
                                "COUNT(*), SUM(size_in_bytes), MAX(modification_time), SUM(num_rows), SUM(num_deleted_rows)",
                                "files")
                        + " GROUP BY CAST(partition_values AS STRING)"));
    }

    @Test
    void spellingsOfOneValueAreOnePartitionAndAMissingCountIsNull(@TempDir Path folder) throws IOException {
        TestTable.create(folder, "n:integer")
                .commit(
                        TestTable.add("a", 3, "'partitionValues':{'n':'7'},'stats':'{\\'numRecords\\':5}'"),
                        TestTable.add("b", 4, "'partitionValues':{'n':'07'}"));

        assertThat(sql.query("SELECT num_files, size_in_bytes, num_rows FROM `%s$partitions`".formatted(folder)))
                .containsExactly("2, 7, null");
    }

    @Test
    void theDefaultsForStreamsDoNotMatter() {
        Sql lake = Sql.streaming().catalog(EXAMPLES, "'table-default.scan.starting-version' = 'latest'");

        assertThat(lake.query("SELECT num_files FROM lake.`default`.`orders$details`"))
                .containsExactly("3");
    }

    @Test
    void detailsAreTheSameFromTheChecksumFileAndFromTheLog() {
        String query = "SELECT %s FROM `%s/orders$details`";

        assertThat(sql.query(query.formatted(
                        "version, partition_columns, num_files, size_in_bytes, properties['delta.columnMapping.mode'],"
                                + " min_reader_version, min_writer_version, ARRAY_CONTAINS(features, 'deletionVectors'), created_time IS NULL",
                        EXAMPLES)))
                .containsExactly("3, [day], 3, 12744, name, 3, 7, true, false");
        assertThat(sql.query(query.formatted("*", EXAMPLES) + " /*+ OPTIONS('log.checksum.enabled' = 'false') */"))
                .isEqualTo(sql.query(query.formatted("*", EXAMPLES)));
    }
}
