package io.flinkdelta.system.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.table.utils.EncodingUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads the tables of real writers, and compares them with what Delta Kernel reads. */
@ExtendWith(SharedCluster.class)
class RealTablesTest {
    /** Each table, with the first and last version whose files it still has. */
    static Stream<Arguments> tables() {
        return Stream.of(
                Arguments.of("spark-checksum", 0, 6),
                Arguments.of("spark-checkpoint-v2", 2, 5),
                Arguments.of("spark-checkpoint-struct-statistics", 2, 2),
                Arguments.of("spark-log-compaction", 0, 7),
                Arguments.of("spark-row-tracking", 0, 7),
                Arguments.of("spark-time-travel", 0, 5),
                Arguments.of("spark-deletion-vectors", 0, 4),
                Arguments.of("spark-nested-evolution", 0, 4),
                Arguments.of("spark-type-widening", 0, 13),
                Arguments.of("spark-column-mapping-id", 0, 10),
                Arguments.of("spark-column-mapping-name", 0, 11),
                Arguments.of("spark-partition-strings", 0, 1),
                Arguments.of("delta-rs-every-type", 0, 4),
                Arguments.of("delta-rs-partitioned-appends", 0, 6),
                Arguments.of("pyarrow-multi-part-checkpoint", 0, 14));
    }

    @ParameterizedTest
    @MethodSource("tables")
    void everyVersionEqualsKernels(String name, long first, long last) throws IOException {
        Path table = Tables.named(name);
        assertThat(new DeltaLog(Tables.open(table)).newestVersion()).isEqualTo(last);
        for (long version = first; version <= last; version++) {
            assertThat(Scans.rows(table, version))
                    .as("version %d", version)
                    .containsExactlyInAnyOrderElementsOf(KernelOracle.rows(table, version));
        }
    }

    @ParameterizedTest
    @MethodSource("tables")
    void sqlEqualsKernelInBothRuntimes(String name, long first, long last) throws IOException {
        Path table = Tables.named(name);
        DeltaLog log = new DeltaLog(Tables.open(table).withChecksums(false));
        String columns = Scans.rowType(log.snapshot(last).schema()).getFields().stream()
                .map(field -> EncodingUtils.escapeIdentifier(field.getName()) + " "
                        + field.getType().asSerializableString())
                .collect(joining(", "));
        List<List<Object>> expected = KernelOracle.rows(table, last);

        assertThat(expected).isNotEmpty();
        assertThat(Sql.batch().declare(table, columns).values("SELECT * FROM t"))
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(Sql.streaming()
                        .declare(
                                table,
                                columns,
                                "scan.mode=bounded",
                                "scan.split.target-size=1 kb",
                                "log.checksum.enabled=false")
                        .values("SELECT * FROM t"))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void sparksCompactionsSpareTheirCommits(@TempDir Path copy) throws IOException {
        Tables.copy("spark-log-compaction", copy);
        Files.delete(Tables.logFile(copy, 5, "json"));
        Files.delete(Tables.logFile(copy, 6, "json"));

        assertThat(Scans.rows(copy, 7))
                .containsExactlyInAnyOrderElementsOf(KernelOracle.rows(Tables.named("spark-log-compaction"), 7));
    }

    /** Kernel is no oracle for one value: it moves 1582-10-10 by ten days, where Spark reads it as written. */
    @Test
    void partitionValuesOfEveryTypeEqualKernels() throws IOException {
        Path table = Tables.named("spark-partition-types");
        int dateColumn = 12;
        long skippedDay = LocalDate.of(1582, 10, 10).toEpochDay();
        List<List<Object>> expected = KernelOracle.rows(table, 1).stream()
                .<List<Object>>map(ArrayList::new)
                .toList();
        expected.stream()
                .filter(row -> Long.valueOf(skippedDay + 10).equals(row.get(dateColumn)))
                .forEach(row -> row.set(dateColumn, skippedDay));

        assertThat(Scans.rows(table, 1)).hasSize(14).containsExactlyInAnyOrderElementsOf(expected);
    }

    /** Spark put its own reading of each value beside it, as a plain number. */
    @Test
    void legacyCalendarsAreRebasedAsSparkDoes() throws IOException {
        List<List<Object>> rows = Scans.rows(Tables.named("spark-legacy-format"), 2);

        assertThat(rows).hasSize(20).allSatisfy(row -> {
            assertThat(row.get(0)).as("date").isEqualTo(row.get(1));
            assertThat(row.get(2)).as("timestamp").isEqualTo(row.get(3));
            assertThat(row.get(4)).as("array of dates").isEqualTo(List.of(row.get(1)));
        });
    }
}
