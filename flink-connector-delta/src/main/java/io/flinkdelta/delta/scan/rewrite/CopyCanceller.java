package io.flinkdelta.delta.scan.rewrite;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.io.IoFuture;
import io.flinkdelta.delta.scan.read.DeletionBitmap;
import io.flinkdelta.delta.scan.read.MultiSliceReader;
import io.flinkdelta.delta.scan.read.ReadContext;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/**
 * Narrows a changelog's slices to the rows that their commits really changed. It reads the removed and the added files
 * of each {@linkplain Rewrites rewrite} side by side, and pairs equal rows by their hashes. The rows that are left over
 * become an inline vector in their slice, so a reader's state holds the outcome and a restore need not repeat it.
 *
 * <p>A pair adds up to no change, so dropping any pairs is safe. The changelog's operator cancels those that remain.
 * Owned by one thread.
 */
@Internal
public final class CopyCanceller {
    private static final int ROW_INDEX_BITS = 40;

    private final RowHasher hasher = new RowHasher();
    private final Side removed;
    private final Side added;

    /** The removed or the added files of all the rewrites. */
    private final class Side {
        final boolean isRemoved;
        final List<PlannedSlice> slices;
        final MultiSliceReader reader;
        final long[] rowCounts;
        final DeletionBitmap[] changedRows;
        long rowsRead;
        boolean isAtEnd;

        Side(ReadContext context, List<PlannedSlice> rewritten, boolean isRemoved) {
            this.isRemoved = isRemoved;
            slices = rewritten.stream()
                    .filter(file -> Rewrites.isRemoved(file) == isRemoved)
                    .toList();
            reader = new MultiSliceReader(context, slices, 0);
            rowCounts = new long[slices.size()];
            changedRows =
                    Stream.generate(DeletionBitmap::empty).limit(slices.size()).toArray(DeletionBitmap[]::new);
        }

        void readBatch(RowBatch batch, RowMatcher matcher) throws IOException {
            isAtEnd = !reader.read(batch);
            if (isAtEnd || batch.size() == 0) {
                return;
            }
            int slice = reader.slice();
            RowHasher.Hashes hashes =
                    hasher.hash(batch, slices.get(slice).version().version());
            for (int n = 0; n < batch.size(); n++) {
                long row = (long) slice << ROW_INDEX_BITS | batch.rowIndex(n);
                matcher.add(hashes.high[n], hashes.low[n], isRemoved ? ~row : row);
            }
            rowCounts[slice] += batch.size();
            rowsRead += batch.size();
        }

        void markChanged(long row) {
            changedRows[(int) (row >>> ROW_INDEX_BITS)].add(row & ((1L << ROW_INDEX_BITS) - 1));
        }

        Stream<PlannedSlice> narrowed() {
            return IntStream.range(0, slices.size())
                    .filter(i -> !changedRows[i].isEmpty())
                    .mapToObj(i -> changedRows[i].cardinality() == rowCounts[i]
                            ? slices.get(i)
                            : withOnly(slices.get(i), changedRows[i]));
        }
    }

    private CopyCanceller(ReadContext context, List<PlannedSlice> rewritten) {
        removed = new Side(context, rewritten, true);
        added = new Side(context, rewritten, false);
    }

    /** Whether {@link #cancel} would read any file. */
    public static boolean hasRewrite(List<PlannedSlice> slices) {
        return Rewrites.group(slices).size() < slices.size();
    }

    /** Returns the slices without the copied rows, in version order. The slices and the batch must have one binding. */
    public static List<PlannedSlice> cancel(ReadContext context, List<PlannedSlice> slices, RowBatch batch)
            throws IOException {
        Map<Boolean, List<PlannedSlice>> byIsRewritten = Rewrites.group(slices).stream()
                .collect(Collectors.partitioningBy(
                        group -> group.size() > 1, Collectors.flatMapping(List::stream, Collectors.toList())));
        CopyCanceller canceller = new CopyCanceller(context, requireNonNull(byIsRewritten.get(true)));
        canceller.match(batch);
        return Stream.of(
                        canceller.removed.narrowed(),
                        canceller.added.narrowed(),
                        requireNonNull(byIsRewritten.get(false)).stream())
                .flatMap(part -> part)
                .sorted(Comparator.comparingLong(file -> file.version().version()))
                .toList();
    }

    private void match(RowBatch batch) throws IOException {
        try (removed.reader;
                added.reader;
                RowMatcher matcher = new RowMatcher(RowMatcher.MAX_ROWS, this::markChanged)) {
            while (!removed.isAtEnd || !added.isAtEnd) {
                if (Thread.currentThread().isInterrupted()) {
                    throw IoFuture.interrupted();
                }
                // Keeping the sides level lets a copy meet its original soon.
                boolean isRemovedNext = added.isAtEnd || (!removed.isAtEnd && removed.rowsRead <= added.rowsRead);
                (isRemovedNext ? removed : added).readBatch(batch, matcher);
            }
            matcher.finish();
        }
    }

    private void markChanged(long row) {
        if (row < 0) {
            removed.markChanged(~row);
        } else {
            added.markChanged(row);
        }
    }

    private static PlannedSlice withOnly(PlannedSlice planned, DeletionBitmap rows) {
        FileSlice slice = planned.slice();
        return new PlannedSlice(
                planned.version(),
                new FileSlice(slice.file().withVectors(null, rows.toInlineVector()), slice.start(), slice.end()));
    }
}
