package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.Replay;
import io.flinkdelta.testing.RunningQuery;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
@ExtendWith(SharedCluster.class)
class SchemaChangeTest {
    @TempDir
    Path folder;

    private static RunningQuery follow(Path table, String columns, String query) {
        return Sql.streaming()
                .declare(table, columns, "scan.poll-interval=10 ms")
                .start(query);
    }

    private static List<String> rowsOfCommit(String table, String columns, long version) {
        List<String> before = Sql.batch()
                .declare(Tables.named(table), columns, "scan.version=" + (version - 1))
                .query("SELECT * FROM t");
        List<String> rows = new ArrayList<>(Sql.batch()
                .declare(Tables.named(table), columns, "scan.version=" + version)
                .query("SELECT * FROM t"));
        before.forEach(rows::remove);
        assertThat(rows).isNotEmpty();
        return rows;
    }

    /**
     * Between its two writes, the first table gets column mapping, swaps the names a and b, renames a partition column
     * and a nested field, and replaces other columns. The others widen types, and add and move columns.
     */
    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            value = {
                "spark-column-mapping-name | 11 | id BIGINT, a INT, r ROW<x INT>, p STRING | id BIGINT, b INT, r ROW<`x,1` INT>, `part key` STRING",
                "spark-type-widening | 13 | id BIGINT, b INT, i BIGINT, f DOUBLE, m DECIMAL(22, 4) | id BIGINT, b INT, i BIGINT, f DOUBLE, m DECIMAL(22, 4)",
                "spark-nested-evolution | 4 | id BIGINT, r ROW<a INT> | id BIGINT, r ROW<a INT>"
            })
    void aStreamGoesOnWhileItsColumnsAreThere(String name, long last, String columns, String columnsAtLast)
            throws Exception {
        Replay replay = new Replay(name, folder, 1);
        List<String> first = rowsOfCommit(name, columns, 1);
        List<String> second = rowsOfCommit(name, columnsAtLast, last);

        try (RunningQuery query = follow(replay.root(), columns, "SELECT * FROM t")) {
            assertThat(query.take(first.size())).containsExactlyInAnyOrderElementsOf(first);
            replay.publishUpTo(last);
            assertThat(query.take(second.size())).containsExactlyInAnyOrderElementsOf(second);
        }
    }

    /** Later commits drop {@code gone} and {@code r.y}, and widen {@code i} past its declared type. */
    @ParameterizedTest(name = "{2}")
    @CsvSource(
            delimiter = '|',
            value = {
                "spark-column-mapping-name | 11 | gone STRING, r ROW<x INT, y STRING> | id, r.x | id BIGINT, r ROW<`x,1` INT>",
                "spark-type-widening | 13 | i INT | id | id BIGINT"
            })
    void aStreamGoesOnWhenAColumnThatItDoesNotReadChanges(
            String name, long last, String declared, String read, String readAtLast) throws Exception {
        Replay replay = new Replay(name, folder, 1);
        int first = rowsOfCommit(name, "id BIGINT", 1).size();
        List<String> second = rowsOfCommit(name, readAtLast, last).stream()
                .map(row -> row.replaceAll("\\+I\\[(.*)]", "$1"))
                .toList();

        try (RunningQuery query = follow(replay.root(), "id BIGINT, " + declared, "SELECT " + read + " FROM t")) {
            query.take(first);
            replay.publishUpTo(last);

            assertThat(query.take(second.size())).containsExactlyInAnyOrderElementsOf(second);
        }
    }

    @ParameterizedTest(name = "{2}")
    @CsvSource(
            delimiter = '|',
            value = {
                "spark-column-mapping-name | 11 | gone STRING | Version 9 has no column `gone`",
                "spark-column-mapping-name | 11 | r ROW<y STRING> | Version 9 has no column `r.y`",
                "spark-type-widening | 13 | i INT | Column `i` is declared INT, but in version 3 it is long"
            })
    void aStreamFailsAtTheCommitThatTakesAColumnAway(String name, long last, String column, String message)
            throws Exception {
        Replay replay = new Replay(name, folder, 1);
        List<String> first =
                Sql.batch().declare(replay.root(), "id BIGINT, " + column).query("SELECT * FROM t");

        try (RunningQuery query = follow(replay.root(), "id BIGINT, " + column, "SELECT * FROM t")) {
            replay.publishUpTo(last);
            assertThat(query.take(first.size())).containsExactlyInAnyOrderElementsOf(first);
            query.assertFailsNext().contains(message, "Restore the job with a DDL that fits");
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            value = {
                "spark-column-mapping-name | 11 | id BIGINT, a INT, b INT, gone STRING, r ROW<`x,1` INT, y STRING>, `part key` STRING",
                "spark-type-widening | 13 | id BIGINT, b INT, i BIGINT, f DOUBLE, m DECIMAL(22, 4), p BIGINT",
                "spark-nested-evolution | 4 | id BIGINT, late DECIMAL(20, 3), r ROW<a INT, b STRING>"
            })
    void earlierVersionsAreReadWithTheNewestColumns(String name, long last, String columns) {
        List<String> snapshot = Sql.batch().declare(Tables.named(name), columns).query("SELECT * FROM t");

        for (String start : List.of("scan.starting-version=0", "scan.version=1")) {
            assertThat(Sql.batch()
                            .declare(Tables.named(name), columns, start, "scan.ending-version=" + last)
                            .query("SELECT * FROM t"))
                    .containsExactlyInAnyOrderElementsOf(snapshot);
        }
    }

    @Test
    void anEarlierTypeThatDoesNotFitIsAnError() throws IOException {
        TestTable table = new TestTable(folder)
                .commit(TestTable.PROTOCOL, TestTable.metadataWith("t", TestTable.fields("x:string"), "", ""));
        table.commit(table.addIds("f", 0, 1))
                .commit(TestTable.metadataWith("t", TestTable.fields("x:long"), "", ""), TestTable.remove("f"));

        Sql.batch()
                .declare(folder, "id BIGINT, x BIGINT", "startingVersion=0", "skipChangeCommits=true")
                .assertFails("SELECT * FROM t")
                .contains("in version 1 it is string", "start at a later version");
    }

    @ParameterizedTest
    @CsvSource({"foldedPages, foldedPages", "catalogManaged, managed by a catalog"})
    void aNewReaderFeatureEndsTheStreamAtItsCommit(String feature, String message) throws Exception {
        TestTable table = TestTable.create(folder);
        try (RunningQuery query = follow(folder, "id BIGINT", "SELECT * FROM t")) {
            table.commit(
                    "{'protocol':{'minReaderVersion':1,'minWriterVersion':7,'writerFeatures':['anything']}}",
                    table.addIds("f", 1, 2));
            table.commit(
                    "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':['%s'],'writerFeatures':[]}}"
                            .formatted(feature),
                    table.addIds("g", 2, 3));

            assertThat(query.take(1)).containsExactly("1");
            query.assertFailsNext().contains("Version 2", message);
        }
    }
}
