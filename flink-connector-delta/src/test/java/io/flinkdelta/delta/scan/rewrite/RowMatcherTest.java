package io.flinkdelta.delta.scan.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowMatcherTest {
    /** Row n has the nth value. A negative value is the removal of its complement. */
    private static List<Integer> unmatched(List<Integer> values, int maxRows) throws IOException {
        List<Integer> rows = new ArrayList<>();
        try (RowMatcher matcher = new RowMatcher(maxRows, row -> rows.add((int) (row < 0 ? ~row : row)))) {
            for (int row = 0; row < values.size(); row++) {
                int value = values.get(row);
                SplittableRandom hash = new SplittableRandom(value < 0 ? ~value : value);
                matcher.add(hash.nextLong(), hash.nextLong(), value < 0 ? ~row : row);
            }
            matcher.finish();
        }
        assertThat(rows).doesNotHaveDuplicates();
        return rows.stream().map(values::get).toList();
    }

    private static Map<Integer, Integer> net(List<Integer> values) {
        Map<Integer, Integer> counts = new HashMap<>();
        values.forEach(value ->
                counts.merge(value < 0 ? ~value : value, value < 0 ? -1 : 1, (a, b) -> a + b == 0 ? null : a + b));
        return counts;
    }

    /** The smaller tables spill, and the smallest spills its partitions again. */
    @ParameterizedTest(name = "seed {0}, table of {1}")
    @CsvSource({"1, 65536", "2, 1024", "3, 16"})
    void onlyTheNetChangesAreLeft(long seed, int maxRows) throws IOException {
        List<Integer> values =
                new Random(seed).ints(20_000, -8000, 8000).boxed().toList();

        List<Integer> left = unmatched(values, maxRows);

        assertThat(net(left)).isEqualTo(net(values));
        assertThat(left)
                .hasSize(net(values).values().stream().mapToInt(Math::abs).sum());
    }

    @Test
    void moreEqualRowsThanATableHoldsKeepTheirNetChange() throws IOException {
        List<Integer> values = Stream.concat(
                        Collections.nCopies(1000, ~5).stream(), Collections.nCopies(990, 5).stream())
                .toList();

        assertThat(net(unmatched(values, 16))).isEqualTo(Map.of(5, -10));
    }
}
