package io.flinkdelta.flink.table.pushdown;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.annotation.InputGroup;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random filters on random tables, through Flink. The seed is the test's name. */
@ExtendWith(SharedCluster.class)
@Tag("slow")
class RandomSkippingTest {
    private static final int FILTERS = 20;
    private static final int PLAIN_FILTERS = 13;
    private static final int COUNTED_FILTERS = 6;

    /** Some values of the Variant do not fit its view. */
    private static final String LENIENT = "variant.on-mismatch=null";

    @TempDir
    Path folder;

    /** A user's function of any value. */
    public static final class Parity extends ScalarFunction {
        private static final long serialVersionUID = 1L;

        public int eval(@DataTypeHint(inputGroup = InputGroup.ANY) Object value) {
            return Objects.hashCode(value) & 1;
        }
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 5));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void skippingChangesNoRow(long seed) throws IOException {
        Random random = new Random(seed * 7919);
        RandomTable table = RandomTable.write(folder, random);
        // Flink is no oracle for the others: it rewrites a WHERE as if there were no NaN, and its IN finds no bytes.
        List<Column> plain = table.columns().stream()
                .filter(column ->
                        !column.domain().isFloating() && !column.domain().equals(Domain.BYTES))
                .toList();
        List<String> filters = IntStream.range(0, FILTERS)
                .mapToObj(i -> new RandomFilters(random, i < PLAIN_FILTERS ? plain : table.columns()).next())
                .toList();
        String projection = Stream.concat(
                        Stream.of("xs", random.nextBoolean() ? "r" : "v"),
                        random.ints(3, 0, table.columns().size())
                                .mapToObj(i -> table.columns().get(i).reference()))
                .collect(joining(", ", "id, pos, ", ""));
        String query = union(filters, "SELECT %d, " + projection + " FROM t WHERE %s");
        Sql sql = Sql.batch().set("table.local-time-zone", random.nextBoolean() ? "UTC" : "America/Los_Angeles");
        sql.session().createTemporarySystemFunction("parity", Parity.class);

        sql.declare(folder, table.ddl(), "scan.skipping.enabled=false", LENIENT);
        Metrics.Run off = Metrics.run(sql, query);
        List<List<Object>> asColumns =
                sql.values("SELECT id, " + String.join(", ", filters.subList(0, PLAIN_FILTERS)) + " FROM t");
        sql.declare(folder, table.ddl(), "scan.split.target-size=" + (random.nextBoolean() ? "8 kb" : "1 mb"), LENIENT);
        Metrics.Run on = Metrics.run(sql, query);
        List<String> counts =
                sql.query(union(filters.subList(0, COUNTED_FILTERS), "SELECT %d, COUNT(*) FROM t WHERE %s"));

        for (int i = 0; i < FILTERS; i++) {
            int column = i + 1;
            List<String> rows = rowsOf(i, on.rows());
            assertThat(rows).as(filters.get(i)).isEqualTo(rowsOf(i, off.rows()));
            if (i < PLAIN_FILTERS) {
                assertThat(rows.stream()
                                .map(row -> row.substring(0, row.indexOf(',')))
                                .sorted())
                        .as("Flink's own %s", filters.get(i))
                        .isEqualTo(asColumns.stream()
                                .filter(row -> Boolean.TRUE.equals(row.get(column)))
                                .map(row -> row.get(0).toString())
                                .sorted()
                                .toList());
            }
            if (i < COUNTED_FILTERS) {
                assertThat(rowsOf(i, counts))
                        .as("the count of %s", filters.get(i))
                        .containsExactly(Integer.toString(rows.size()));
            }
        }
        assertThat(on.rows()).isNotEmpty();
        assertThat(on.count("numFilesToRead")).isLessThan(off.count("numFilesToRead"));
        assertThat(List.of("numRowGroupsSkipped", "numRowsSkipped")).allSatisfy(metric -> {
            assertThat(on.count(metric)).isPositive();
            assertThat(off.count(metric)).isZero();
        });
    }

    private static String union(List<String> filters, String query) {
        return IntStream.range(0, filters.size())
                .mapToObj(i -> query.formatted(i, filters.get(i)))
                .collect(joining(" UNION ALL "));
    }

    private static List<String> rowsOf(int filter, List<String> rows) {
        String prefix = filter + ", ";
        return rows.stream()
                .filter(row -> row.startsWith(prefix))
                .map(row -> row.substring(prefix.length()))
                .sorted()
                .toList();
    }
}
