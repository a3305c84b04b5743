package io.flinkdelta.format.parquet.pruning;

import io.flinkdelta.common.expr.BoundsEvaluator;
import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.expr.FilterMatch;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.format.parquet.metadata.PageOffsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.metrics.Counter;
import org.apache.parquet.format.RowGroup;

/**
 * Finds the rows of a row group that can match a filter. It tries the cheapest source first: the footer's statistics,
 * then dictionaries and bloom filters, then page indexes.
 *
 * @param inputs the source of bounds for each of the filter's inputs
 * @param skippedGroups counts the row groups that are skipped entirely
 * @param skippedRows counts all skipped rows, including those of skipped row groups
 */
@Internal
public record RowGroupPruner(
        BoundsEvaluator evaluator, List<BoundsSource> inputs, Counter skippedGroups, Counter skippedRows) {
    /** A range of rows in a row group. The end is exclusive. */
    public record Range(long start, long end, FilterMatch match) {}

    public List<Range> candidates(RowGroup group) {
        ColumnBounds[] bounds =
                inputs.stream().map(input -> input.statistics(group)).toArray(ColumnBounds[]::new);
        FilterMatch match = evaluator.evaluate(bounds);
        if (match == FilterMatch.SOME && !mayMatchByValues(group, bounds)) {
            match = FilterMatch.NONE;
        }
        List<Range> ranges = switch (match) {
            case NONE -> List.of();
            case SOME -> byPages(group, bounds);
            case ALL -> List.of(new Range(0, group.getNum_rows(), match));
        };
        skippedGroups.inc(ranges.isEmpty() ? 1 : 0);
        skippedRows.inc(group.getNum_rows()
                - ranges.stream()
                        .mapToLong(range -> range.end() - range.start())
                        .sum());
        return ranges;
    }

    /** Checks dictionaries and bloom filters, and adds them to the bounds. */
    private boolean mayMatchByValues(RowGroup group, ColumnBounds[] bounds) {
        for (int i = 0; i < bounds.length; i++) {
            if (bounds[i].constant() != null) {
                continue;
            }
            BoundsSource.DictionaryValues dictionary = inputs.get(i).dictionary(group);
            if (dictionary != null && !anyMayMatch(dictionary, i, bounds.clone())) {
                return false;
            }
            ColumnBounds.MembershipTest members = dictionary != null
                    ? ColumnBounds.MembershipTest.of(dictionary.values())
                    : inputs.get(i).bloomFilter(group);
            bounds[i] = members == null ? bounds[i] : bounds[i].withMembership(members);
        }
        return evaluator.evaluate(bounds) != FilterMatch.NONE;
    }

    /** Tries each entry as if it were the input's only value. */
    private boolean anyMayMatch(BoundsSource.DictionaryValues dictionary, int input, ColumnBounds[] trial) {
        Stream<Constant> nulls = trial[input].mayBeNull() ? Stream.of(Constant.NULL) : Stream.empty();
        return Stream.concat(nulls, dictionary.values().stream()).anyMatch(value -> {
            trial[input] = ColumnBounds.exactly(dictionary.type(), value);
            return evaluator.evaluate(trial) != FilterMatch.NONE;
        });
    }

    /**
     * Columns end their pages at different rows, so this evaluates each range of rows between any two page boundaries.
     */
    private List<Range> byPages(RowGroup group, ColumnBounds[] bounds) {
        Map<Integer, BoundsSource.Pages> indexed = new HashMap<>();
        for (int i = 0; i < bounds.length; i++) {
            BoundsSource.Pages pages =
                    bounds[i].constant() == null ? inputs.get(i).pages(group) : null;
            if (pages != null) {
                indexed.put(i, pages);
            }
        }
        List<Range> ranges = new ArrayList<>();
        for (long start = 0, end; start < group.getNum_rows(); start = end) {
            end = group.getNum_rows();
            for (Map.Entry<Integer, BoundsSource.Pages> input : indexed.entrySet()) {
                PageOffsets offsets = input.getValue().offsets();
                int page = offsets.pageOf(start);
                bounds[input.getKey()] = input.getValue().bounds().get(page);
                end = Math.min(end, offsets.firstRow(page + 1));
            }
            append(ranges, new Range(start, end, evaluator.evaluate(bounds)));
        }
        return ranges;
    }

    private static void append(List<Range> ranges, Range next) {
        Range last = ranges.isEmpty() ? null : ranges.get(ranges.size() - 1);
        if (last != null && last.end() == next.start() && last.match() == next.match()) {
            ranges.set(ranges.size() - 1, new Range(last.start(), next.end(), next.match()));
        } else if (next.match() != FilterMatch.NONE) {
            ranges.add(next);
        }
    }
}
