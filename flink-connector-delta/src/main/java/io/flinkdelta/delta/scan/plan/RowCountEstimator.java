package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.replay.LiveFiles;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.FileTotals;
import io.flinkdelta.delta.table.Snapshot;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Guesses how many rows a scan gives, for the optimizer. No result depends on it. */
@Internal
public final class RowCountEstimator {
    /** The number of files to sample if no checksum file gives the table's size. */
    private static final int SAMPLE = 1000;

    private RowCountEstimator() {}

    /** The rows of a version, or null if it is too large to tell quickly. */
    public static @Nullable Long ofTable(DeltaTable table, Snapshot snapshot) throws IOException {
        long bytesPerRow = Math.max(
                1,
                snapshot.schema().fields().stream()
                        .filter(field -> !snapshot.partitionColumns().contains(field))
                        .mapToLong(field -> storedBytes(field.type()))
                        .sum());
        FileTotals totals = snapshot.totals();
        if (totals != null) {
            return Objects.requireNonNullElse(totals.rows(), totals.bytes() / bytesPerRow);
        }
        long rows = 0;
        try (LiveFiles files = LiveFiles.of(table, snapshot, false, List.of())) {
            for (int seen = 0; seen < SAMPLE; seen++) {
                AddFile file = files.next();
                if (file == null) {
                    return rows;
                }
                rows += Objects.requireNonNullElse(files.statistics().liveRows(file), file.size() / bytesPerRow);
            }
        }
        long allFiles = new DeltaLog(table).estimateCheckpointFiles();
        return allFiles < SAMPLE ? null : (long) ((double) rows / SAMPLE * allFiles);
    }

    /**
     * Estimates a value's compressed size. The estimate is low on purpose, because too few rows would make Flink
     * broadcast a large table.
     */
    private static long storedBytes(ColumnType type) {
        if (type instanceof Primitive) {
            return type.is(TypeKind.STRING) || type.is(TypeKind.BINARY) || type.is(TypeKind.VARIANT) ? 4 : 2;
        }
        return type.children().stream()
                .mapToLong(field -> storedBytes(field.type()))
                .sum();
    }

    /**
     * Estimates the share of rows that pass the readers' filter, with the same guesses that Flink uses for its own
     * filters.
     */
    public static double selectivity(ScanFilter filter) {
        return selectivity(filter.predicate()) * (filter.residual() == null ? 1 : 0.25);
    }

    private static double selectivity(Predicate predicate) {
        if (predicate instanceof Predicate.And all) {
            return all.parts().stream()
                    .mapToDouble(RowCountEstimator::selectivity)
                    .reduce(1, (a, b) -> a * b);
        } else if (predicate instanceof Predicate.Or any) {
            return any.parts().stream()
                    .mapToDouble(RowCountEstimator::selectivity)
                    .reduce(0, (a, b) -> a + b - a * b);
        } else if (predicate instanceof Predicate.Not not) {
            return 1 - selectivity(not.part());
        } else if (predicate instanceof Predicate.In in) {
            return Math.min(0.5, 0.15 * in.values().size());
        }
        return predicate instanceof Predicate.IsNull ? 0.1 : 0.5;
    }
}
