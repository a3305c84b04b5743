package io.flinkdelta.flink.table.lookup;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.scan.PlanningResult;
import io.flinkdelta.delta.scan.PlanningStatus;
import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import io.flinkdelta.delta.scan.plan.PlannedSlice;
import io.flinkdelta.delta.scan.read.MultiSliceReader;
import io.flinkdelta.delta.scan.read.ReadContext;
import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Reads all the rows of a version into memory, for a lookup cache.
 *
 * @param type the type of the rows
 * @param maxSize the heap that the rows may take in the cache, or null to use the {@link CacheMemoryBudget}
 * @param zeroKeys the floating-point keys that Flink may have made from a filter on zero. Such a filter matches -0.0,
 *     but the cache would not find that row
 */
record CacheLoader(RowType type, @Nullable Long maxSize, List<Integer> zeroKeys) implements Serializable {
    /** The heap that Flink's cache needs for a row beyond its bytes: the row's objects, a key and a map entry. */
    private static final int ROW_OVERHEAD = 380;

    private static final int RESERVE_AHEAD = 64 << 10;

    /** A version's rows, and the heap that they take in the cache. */
    record Loaded(Queue<RowData> rows, long size) {}

    Loaded read(ScanSpec spec, CacheMemoryBudget budget) throws IOException {
        Rows rows = new Rows(spec, budget);
        RowBatch batch =
                new RowBatch(spec.snapshot().binding(), spec.pushdowns().filter());
        try (ScanPlanner planner = ScanPlanner.fromStart(spec, JoinKeyFilter.ANY);
                ReadContext context = new ReadContext(spec, ReadCounters.unreported())) {
            PlanningResult result;
            do {
                result = planner.next(false, true);
                if (result.failure() != null) {
                    throw result.failure();
                }
                List<FileSlice> slices =
                        result.files().stream().map(PlannedSlice::slice).toList();
                try (MultiSliceReader files = new MultiSliceReader(context, spec.snapshot(), slices, 0)) {
                    while (files.read(batch)) {
                        rows.add(batch);
                    }
                }
            } while (result.status().remaining() != PlanningStatus.Remaining.END);
        }
        return new Loaded(rows.copies, rows.size);
    }

    private final class Rows {
        private final ScanSpec spec;
        private final RowDataSerializer serializer = new RowDataSerializer(type);
        private final CacheMemoryBudget budget;
        private final Queue<RowData> copies = new ArrayDeque<>();
        private long size;
        private long granted;

        Rows(ScanSpec spec, CacheMemoryBudget budget) {
            this.budget = budget;
            this.spec = spec;
        }

        void add(RowBatch batch) throws InterruptedIOException {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("The lookup has been closed");
            }
            for (int n = 0; n < batch.size(); n++) {
                BinaryRowData row = serializer.toBinaryRow(batch.row(n)).copy();
                size += row.getSizeInBytes() + ROW_OVERHEAD;
                if (maxSize != null ? size > maxSize : !reserve()) {
                    throw tooLarge();
                }
                zeroKeys.forEach(key -> checkZero(row, key));
                copies.add(row);
            }
        }

        private void checkZero(BinaryRowData row, int key) {
            double value = type.getTypeAt(key).is(LogicalTypeRoot.FLOAT) ? row.getFloat(key) : row.getDouble(key);
            if (Double.compare(value, -0.0) == 0) {
                throw spec.table()
                        .error(
                                ("Version %d has -0.0 in a floating-point key of the lookup, where a filter on zero would miss it."
                                                + " Use an ordinary join, or write such a filter as ABS(x) = 0.")
                                        .formatted(spec.snapshot().version()));
            }
        }

        /**
         * Reserves a little more than is needed while there is room, so that few rows have to take the budget's lock.
         */
        private boolean reserve() {
            if (size > granted) {
                granted = budget.growTo(size + RESERVE_AHEAD)
                        ? size + RESERVE_AHEAD
                        : budget.growTo(size) ? size : granted;
            }
            return size <= granted;
        }

        private DeltaReadException tooLarge() {
            String limit = maxSize != null
                    ? "'lookup.full-cache.max-size' is %s. Raise it".formatted(readable(maxSize))
                    : ("The caches of a TaskManager share %s, a quarter of its heap, and others hold %s of that. Give it"
                                    + " more heap, give this cache its own 'lookup.full-cache.max-size'")
                            .formatted(readable(CacheMemoryBudget.BUDGET), readable(budget.ofOthers()));
            return spec.table()
                    .error(
                            "Version %d does not fit the lookup cache, which is full after %d rows. %s, look up fewer columns or rows, or use a temporal join."
                                    .formatted(spec.snapshot().version(), copies.size(), limit));
        }
    }

    private static String readable(long bytes) {
        return new MemorySize(bytes).toHumanReadableString();
    }
}
