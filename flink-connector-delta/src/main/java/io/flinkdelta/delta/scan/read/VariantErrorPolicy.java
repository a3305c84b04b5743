package io.flinkdelta.delta.scan.read;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.error.UnsupportedException;
import io.flinkdelta.common.expr.FilterMatch;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.convert.MismatchListener;
import io.flinkdelta.format.variant.shredding.VariantErrorHandler;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a Variant value that cannot be read as projected fails the scan. Deleted rows are never decoded, so
 * they never fail it.
 *
 * <p>Which rows the filter decodes depends on the statistics, and so on how the file is shredded. Whether a query fails
 * must not depend on that. A mismatch in a filter's column therefore fails the scan only if the row's other values
 * leave the filter undecided, or if the mismatched value would be emitted. Statistics never rule out such a row.
 */
final class VariantErrorPolicy implements VariantErrorHandler {
    private final ReadContext context;
    private final String file;

    /**
     * The mismatches that the filter has counted in this batch. A projected ROW around the same field meets them again,
     * and must not count them twice.
     */
    private final Set<ValueLocation> filtered = new HashSet<>();

    /**
     * The mismatches that may fail this batch, as error text. For each row, it has the first mismatch of each column.
     */
    private final Map<Long, Map<Integer, String>> pending = new HashMap<>();

    /** The file column that is being decoded for the filter, or -1. */
    private int filterColumn = -1;

    private record ValueLocation(long row, String path) {}

    /** {@code file} describes the file for errors. */
    VariantErrorPolicy(ReadContext context, String file) {
        this.context = context;
        this.file = file;
    }

    /** Call it for each batch, before any column. */
    void beginBatch() {
        filtered.clear();
        pending.clear();
    }

    /** Call it before decoding a column for the filter. */
    void beginFilter(int column) {
        filterColumn = column;
    }

    /** Fails on the first mismatch that matters, once all the filter's columns are decoded. */
    void endFilter(RowBatch batch, List<Constant> partitionValues) {
        filterColumn = -1;
        for (int slot = 0; !pending.isEmpty() && slot < batch.size(); slot++) {
            Map<Integer, String> byColumn = pending.remove(batch.rowIndex(slot));
            if (byColumn == null) {
                continue;
            }
            FilterMatch match = context.partialRowEvaluator.evaluate(batch, slot, partitionValues, byColumn.keySet());
            for (Map.Entry<Integer, String> mismatch : byColumn.entrySet()) {
                if (match == FilterMatch.SOME || (match == FilterMatch.ALL && batch.isEmitted[mismatch.getKey()])) {
                    throw mismatchError(batch.rowIndex(slot), mismatch.getValue());
                }
            }
        }
    }

    @Override
    public void mismatch(long row, String path, ColumnType declared, ValueCursor found) {
        if (!context.spec.failsOnMismatch()) {
            count(new ValueLocation(row, path));
        } else {
            reject(
                    row,
                    () -> MismatchListener.describe(path, declared, found)
                            + ". Declare a type that fits, or set 'variant.on-mismatch' to 'null'");
        }
    }

    @Override
    public void failedCast(long row, String path, ColumnType declared, ValueCursor found) {
        reject(
                row,
                () -> MismatchListener.describe(path, declared, found)
                        + ". Give VARIANT_GET a type that fits, or use TRY_VARIANT_GET to get NULL");
    }

    /** A ROW that only the filter reads loses nothing. */
    @Override
    public void undeclared(long row, String path) {
        if (filterColumn < 0 && context.spec.failsOnMismatch()) {
            throw mismatchError(
                    row,
                    "a value at `%s`, which the query's ROW lacks. Select single fields, read it from the VARIANT, or set 'variant.on-mismatch' to 'null' to leave it out"
                            .formatted(path));
        } else if (filterColumn < 0) {
            context.counters.mismatches().inc();
        }
    }

    private void reject(long row, Supplier<String> problem) {
        if (filterColumn < 0) {
            throw mismatchError(row, problem.get());
        }
        pending.computeIfAbsent(row, unused -> new TreeMap<>()).computeIfAbsent(filterColumn, unused -> problem.get());
    }

    private void count(ValueLocation location) {
        if (filterColumn >= 0) {
            filtered.add(location);
        } else if (!filtered.isEmpty() && filtered.contains(location)) {
            return;
        }
        context.counters.mismatches().inc();
    }

    private DeltaReadException mismatchError(long row, String mismatch) {
        context.counters.mismatches().inc();
        return error("Row %d of %s has %s.".formatted(row, file, mismatch), null);
    }

    @Override
    public void damaged(long row, String path, FormatException cause) {
        if (cause instanceof UnsupportedException unsupported) {
            fail(row, path, "cannot be read", cause, unsupported.remedy());
        } else {
            fail(row, path, "is unreadable", cause, "Delete or rewrite the row.");
        }
    }

    @Override
    public void limitExceeded(long row, String path, LimitException cause) {
        fail(row, path, "cannot be read whole", cause, "Declare a ROW of the fields that you need.");
    }

    private void fail(long row, String path, String problem, RuntimeException cause, String remedy) {
        throw error(
                "The Variant `%s` in row %d of %s %s: %s. %s"
                        .formatted(path, row, file, problem, cause.getMessage(), remedy),
                cause);
    }

    private DeltaReadException error(String problem, @Nullable Throwable cause) {
        return context.spec.table().error(problem, cause);
    }
}
