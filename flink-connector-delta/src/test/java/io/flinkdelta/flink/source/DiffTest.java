package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code 'scan.on-change' = 'diff'}, on histories that Spark and delta-rs made. */
@ExtendWith(SharedCluster.class)
class DiffTest {
    private static final Path HISTORY = Tables.named("spark-history");
    private static final String COMMIT =
            ", ver BIGINT METADATA FROM 'commit-version' VIRTUAL, kind STRING METADATA FROM 'change-type' VIRTUAL";
    private static final String COLUMNS = "id BIGINT, p STRING, n BIGINT" + COMMIT;
    private static final String KEYED = COLUMNS + ", PRIMARY KEY (id) NOT ENFORCED";
    private static final long LAST = 29;

    private static Sql diff(Sql sql, String columns) {
        return sql.declare(
                HISTORY, columns, "scan.on-change=diff", "scan.starting-version=earliest", "scan.mode=bounded");
    }

    /** Compares Delta Kernel's snapshots. Each row is its values, its version and its kind. */
    private static List<List<Object>> expected(boolean isKeyed) throws IOException {
        List<List<Object>> changes = new ArrayList<>();
        Set<List<Object>> before = Set.of();
        for (long version = 0; version <= LAST; version++) {
            Set<List<Object>> after = Set.copyOf(KernelOracle.rows(HISTORY, version));
            addMissing(before, after, version, "delete", isKeyed ? "update_preimage" : "delete", changes);
            addMissing(after, before, version, "insert", isKeyed ? "update_postimage" : "insert", changes);
            before = after;
        }
        return changes;
    }

    private static void addMissing(
            Set<List<Object>> rows,
            Set<List<Object>> others,
            long version,
            String alone,
            String paired,
            List<List<Object>> changes) {
        Set<Object> keys = others.stream().map(row -> row.get(0)).collect(Collectors.toSet());
        rows.stream()
                .filter(row -> !others.contains(row))
                .forEach(row -> changes.add(Arrays.asList(
                        row.get(0), row.get(1), row.get(2), version, keys.contains(row.get(0)) ? paired : alone)));
    }

    private static List<String> sorted(Stream<?> rows) {
        return rows.map(Object::toString).sorted().toList();
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true"})
    @Tag("flink-internals")
    void itHasTheDifferenceOfEachTwoSnapshots(boolean isBatch, boolean isKeyed) throws IOException {
        List<Sql.Changed> rows = diff(isBatch ? Sql.batch() : Sql.streaming(), isKeyed ? KEYED : COLUMNS)
                .changes("SELECT * FROM t");

        assertThat(rows).allMatch(row -> row.kind() == RowKind.INSERT);
        assertThat(sorted(rows.stream().map(Sql.Changed::values)))
                .isNotEmpty()
                .isEqualTo(sorted(expected(isKeyed).stream()));
    }

    @Test
    void neitherTheSelectedColumnsNorAFilterChangeARowsKind() throws IOException {
        List<List<Object>> all = expected(true);
        Sql sql = diff(Sql.batch(), KEYED);

        assertThat(sorted(sql.values("SELECT kind FROM t").stream()))
                .isEqualTo(sorted(all.stream().map(row -> row.subList(4, 5))));
        assertThat(sorted(sql.values("SELECT ver, kind FROM t WHERE MOD(n, 2) = 0 AND id > 50 AND ver > 3").stream()))
                .anyMatch(row -> row.contains("update_"))
                .isEqualTo(sorted(all.stream()
                        .filter(row -> row.get(2) != null
                                && (Long) row.get(2) % 2 == 0
                                && (Long) row.get(0) > 50
                                && (Long) row.get(3) > 3)
                        .map(row -> row.subList(3, 5))));
        assertThat(sql.query("SELECT COUNT(*) FROM t")).containsExactly("" + all.size());
        assertThat(sql.query("SELECT id FROM t WHERE id > 50 LIMIT 7")).hasSize(7);
    }

    @Test
    void theOtherModesRecommendIt() {
        Sql.batch()
                .declare(HISTORY, COLUMNS, "scan.on-change=changelog", "scan.starting-version=1")
                .assertFails("SELECT id FROM t")
                .contains("'diff'");
        Sql.batch()
                .declare(HISTORY, COLUMNS, "scan.on-change=change-feed", "scan.starting-version=1")
                .assertFails("SELECT id FROM t")
                .contains("'diff'");
    }

    @Test
    void earliestIsTheOldestCommitThatIsLeft(@TempDir Path folder) throws IOException {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("a", 0, 1)).commit(table.addIds("b", 1, 2)).commit(table.addIds("c", 2, 3));
        KernelOracle.checkpoint(folder, 2);
        Files.delete(Tables.logFile(folder, 0, "json"));
        Files.delete(Tables.logFile(folder, 1, "json"));
        Sql sql = Sql.batch().declare(folder, "id BIGINT", "startingVersion=EARLIEST");

        assertThat(sql.query("SELECT * FROM t")).containsExactlyInAnyOrder("1", "2");
    }
}
