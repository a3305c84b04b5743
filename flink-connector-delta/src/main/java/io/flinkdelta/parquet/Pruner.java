package io.flinkdelta.parquet;

import io.flinkdelta.filter.Bounds;
import io.flinkdelta.filter.Skipper;
import io.flinkdelta.filter.Verdict;
import io.flinkdelta.model.Constant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.metrics.Counter;
import org.apache.parquet.format.RowGroup;

/**
 * Finds the rows of a row group that a filter can match. It asks what costs least first: the footer's
 * statistics, then dictionaries and bloom filters, then page indexes.
 *
 * @param inputs a probe for each of the filter's
 * @param skippedGroups counts the row groups of which nothing is left
 * @param skippedRows counts the rows that are left out, also theirs
 */
@Internal
public record Pruner(Skipper skipper, List<Probe> inputs, Counter skippedGroups, Counter skippedRows) {
    /** Rows of a row group, without the last. */
    record Range(long start, long end, Verdict verdict) {}

    List<Range> candidates(RowGroup group) {
        Bounds[] bounds = inputs.stream().map(input -> input.statistics(group)).toArray(Bounds[]::new);
        Verdict verdict = skipper.judge(bounds);
        if (verdict == Verdict.SOME && !mayMatchByValues(group, bounds)) {
            verdict = Verdict.NONE;
        }
        List<Range> ranges = switch (verdict) {
            case NONE -> List.of();
            case SOME -> byPages(group, bounds);
            case ALL -> List.of(new Range(0, group.getNum_rows(), verdict));
        };
        skippedGroups.inc(ranges.isEmpty() ? 1 : 0);
        skippedRows.inc(group.getNum_rows()
                - ranges.stream()
                        .mapToLong(range -> range.end() - range.start())
                        .sum());
        return ranges;
    }

    /** Narrows the bounds as it goes. */
    private boolean mayMatchByValues(RowGroup group, Bounds[] bounds) {
        for (int i = 0; i < bounds.length; i++) {
            if (bounds[i].constant() != null) {
                continue;
            }
            Probe.Entries dictionary = inputs.get(i).dictionary(group);
            if (dictionary != null && !anyMayMatch(dictionary, i, bounds.clone())) {
                return false;
            }
            Bounds.Members members = dictionary != null
                    ? Bounds.Members.of(dictionary.values())
                    : inputs.get(i).bloomFilter(group);
            bounds[i] = members == null ? bounds[i] : bounds[i].among(members);
        }
        return skipper.judge(bounds) != Verdict.NONE;
    }

    /** Tries each entry as if it were the input's only value. */
    private boolean anyMayMatch(Probe.Entries dictionary, int input, Bounds[] trial) {
        Stream<Constant> nulls = trial[input].mayBeNull() ? Stream.of(Constant.NULL) : Stream.empty();
        return Stream.concat(nulls, dictionary.values().stream()).anyMatch(value -> {
            trial[input] = Bounds.exactly(dictionary.type(), value);
            return skipper.judge(trial) != Verdict.NONE;
        });
    }

    /** Columns end their pages at different rows, so it judges each stretch in which none does. */
    private List<Range> byPages(RowGroup group, Bounds[] bounds) {
        Map<Integer, Probe.Pages> indexed = new HashMap<>();
        for (int i = 0; i < bounds.length; i++) {
            Probe.Pages pages = bounds[i].constant() == null ? inputs.get(i).pages(group) : null;
            if (pages != null) {
                indexed.put(i, pages);
            }
        }
        List<Range> ranges = new ArrayList<>();
        for (long start = 0, end; start < group.getNum_rows(); start = end) {
            end = group.getNum_rows();
            for (Map.Entry<Integer, Probe.Pages> input : indexed.entrySet()) {
                PageOffsets offsets = input.getValue().offsets();
                int page = offsets.pageOf(start);
                bounds[input.getKey()] = input.getValue().bounds().get(page);
                end = Math.min(end, offsets.firstRow(page + 1));
            }
            append(ranges, new Range(start, end, skipper.judge(bounds)));
        }
        return ranges;
    }

    private static void append(List<Range> ranges, Range next) {
        Range last = ranges.isEmpty() ? null : ranges.get(ranges.size() - 1);
        if (last != null && last.end() == next.start() && last.verdict() == next.verdict()) {
            ranges.set(ranges.size() - 1, new Range(last.start(), next.end(), next.verdict()));
        } else if (next.verdict() != Verdict.NONE) {
            ranges.add(next);
        }
    }
}
