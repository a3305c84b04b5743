package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In a changelog, a retraction has the version, time and change type of the row that it takes back. */
@Timeout(120)
@ExtendWith(SharedCluster.class)
class CommitColumnsTest {
    private static final int LAST = 29;
    private static final Path TABLE = Tables.named("spark-history");
    private static final String KEY = ", PRIMARY KEY (id) NOT ENFORCED";
    private static final String COLUMNS =
            "id BIGINT, p STRING, n BIGINT, ver BIGINT METADATA FROM 'commit-version' VIRTUAL,"
                    + " ts TIMESTAMP_LTZ(3) METADATA FROM 'commit-timestamp' VIRTUAL, kind STRING METADATA FROM 'change-type' VIRTUAL";

    /** By id, the version since which Kernel's snapshots have had the row as it is in the last. */
    private static final Map<Object, Long> CHANGED_AT = new HashMap<>();

    @BeforeAll
    static void compareSnapshots() throws IOException {
        Map<List<Object>, Long> since = Map.of();
        for (long version = 0; version <= LAST; version++) {
            Map<List<Object>, Long> next = new HashMap<>();
            for (List<Object> row : KernelOracle.rows(TABLE, version)) {
                next.put(row, since.getOrDefault(row, version));
            }
            since = next;
        }
        since.forEach((row, version) -> CHANGED_AT.put(row.get(0), version));
    }

    private static Sql changelog(String columns) {
        return Sql.streaming()
                .declare(
                        TABLE,
                        columns,
                        "scan.on-change=changelog",
                        "scan.starting-version=0",
                        "scan.ending-version=" + LAST);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", WATERMARK FOR ts AS ts"})
    void everyRetractionEqualsARowThatWasEmitted(String watermark) {
        List<List<Object>> rows =
                Sql.Changed.fold(changelog(COLUMNS + watermark + KEY).changes("SELECT id, ver, ts, kind FROM t"));

        assertThat(rows.stream().collect(Collectors.toMap(row -> row.get(0), row -> (Long) row.get(1))))
                .isEqualTo(CHANGED_AT);
        assertThat(rows).extracting(row -> row.get(3)).isSubsetOf("insert", "update_postimage");
    }

    @Test
    void anAggregateNeedNotReadTheKey() {
        List<List<Object>> rows =
                Sql.Changed.fold(changelog(COLUMNS + KEY).changes("SELECT ver, COUNT(*) FROM t GROUP BY ver"));

        assertThat(rows.stream().collect(Collectors.toMap(row -> (Long) row.get(0), row -> (Long) row.get(1))))
                .isEqualTo(CHANGED_AT.values().stream()
                        .collect(Collectors.groupingBy(version -> version, Collectors.counting())));
    }

    @Test
    void aJoinKeepsOnlyTheRowsOfTheTable() {
        String join = "SELECT id, ver FROM t JOIN (VALUES 0, 1) AS parity(odd) ON MOD(id, 2) = odd";

        assertThat(Sql.Changed.fold(changelog(COLUMNS + KEY).changes(join)))
                .extracting(row -> row.get(0))
                .containsExactlyInAnyOrderElementsOf(CHANGED_AT.keySet());
    }

    @ParameterizedTest
    @CsvSource({"ver, commit-version", "ts, commit-timestamp", "kind, change-type"})
    void aQueryThatReadsOneNeedsAKey(String column, String key) {
        changelog(COLUMNS).assertFails("SELECT id, " + column + " FROM t").contains(key, "PRIMARY KEY");
    }

    @Test
    void aQueryThatReadsNoneNeedsNoKey() {
        assertThat(Sql.Changed.fold(changelog(COLUMNS).changes("SELECT id FROM t")))
                .hasSameSizeAs(CHANGED_AT.keySet());
    }
}
