package io.flinkdelta.flink.table.lookup;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.io.IoFuture;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.delta.scan.LookupScan;
import io.flinkdelta.delta.scan.read.DeletionBitmap;
import io.flinkdelta.delta.scan.read.MultiSliceReader;
import io.flinkdelta.delta.scan.read.ReadContext;
import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a lookup's rows to a version. It reads only the files that the cache lacks. Owned by one thread at a time. */
final class CacheLoader {
    private static final Logger LOG = LoggerFactory.getLogger(CacheLoader.class);

    private final LookupScan scan;
    private final LookupKey key;
    private final @Nullable Long maxSize;
    private final CachedRows rows;
    private final Map<String, CachedFile> files = new HashMap<>();
    private LookupScan.@Nullable Listed loaded;

    /** {@code maxSize} limits the bytes of a version's rows, unless it is null. */
    CacheLoader(LookupScan scan, LookupKey key, @Nullable Long maxSize, CachedRows rows) {
        this.scan = scan;
        this.key = key;
        this.maxSize = maxSize;
        this.rows = rows;
    }

    /**
     * Returns whether there was a new version. After a failure, the cache still has one whole version, and the call can
     * be repeated.
     */
    boolean loadNewest() throws IOException {
        LookupScan.Listed next = loaded == null ? scan.listFirst() : scan.listAfter(loaded);
        if (next == null) {
            return false;
        }
        Map<String, CachedFile> kept =
                loaded != null && next.readsFilesLike(loaded) ? new HashMap<>(files) : new HashMap<>();
        kept.keySet().retainAll(next.files().keySet());
        Map<String, DeletionBitmap> deletions = findDeletions(next, kept);
        Map<String, CachedFile> added = new LinkedHashMap<>();
        next.files().forEach((path, file) -> {
            if (!kept.containsKey(path)) {
                added.put(path, new CachedFile(file));
            }
        });
        rows.switchVersion(read(next.spec(), List.copyOf(added.values()), kept), () -> {
            files.forEach((path, file) -> {
                if (!kept.containsKey(path)) {
                    file.remove();
                }
            });
            deletions.forEach((path, deleted) -> requireNonNull(kept.get(path))
                    .deleteRows(requireNonNull(next.files().get(path)), deleted));
        });
        files.keySet().retainAll(kept.keySet());
        files.putAll(added);
        loaded = next;
        LOG.info(
                "Loaded version {} of the Delta table at {} for a lookup. {} of its {} files were read",
                next.spec().snapshot().version(),
                next.spec().table(),
                added.size(),
                files.size());
        rows.compact();
        return true;
    }

    /**
     * Returns the deleted rows of the kept files that have only lost rows. Files that have changed in another way are
     * no longer kept.
     */
    private static Map<String, DeletionBitmap> findDeletions(LookupScan.Listed next, Map<String, CachedFile> kept)
            throws IOException {
        DeltaTable table = next.spec().table();
        List<String> changed = kept.entrySet().stream()
                .filter(held -> !held.getValue().file().equals(next.files().get(held.getKey())))
                .map(Map.Entry::getKey)
                .toList();
        List<Optional<DeletionBitmap>> found = (table.root().isLocal() ? Prefetcher.NONE : Prefetcher.FOR_DATA_FILES)
                .invokeAll(changed, path -> {
                    CachedFile held = requireNonNull(kept.get(path));
                    return () -> Optional.ofNullable(held.findDeletions(
                            table, requireNonNull(next.files().get(path))));
                });
        Map<String, DeletionBitmap> deletions = new HashMap<>();
        for (int i = 0; i < changed.size(); i++) {
            String path = changed.get(i);
            found.get(i).ifPresentOrElse(deleted -> deletions.put(path, deleted), () -> kept.remove(path));
        }
        return deletions;
    }

    private List<RowSegment> read(ScanSpec spec, List<CachedFile> added, Map<String, CachedFile> kept)
            throws IOException {
        List<PlannedSlice> slices = added.stream()
                .map(file -> new PlannedSlice(spec.snapshot(), FileSlice.whole(file.file())))
                .toList();
        RowBatch batch =
                new RowBatch(spec.snapshot().binding(), spec.pushdowns().filter());
        RowDataSerializer serializer = new RowDataSerializer(key.rowType());
        Set<CachedFile> staying = Set.copyOf(kept.values());
        long size = rows.segments().stream()
                .mapToLong(segment -> segment.liveBytesOf(staying::contains))
                .sum();
        try (ReadContext context = new ReadContext(spec, ReadCounters.unreported());
                MultiSliceReader reader = new MultiSliceReader(context, slices, 0);
                SegmentWriter writer = rows.newWriter()) {
            while (reader.read(batch)) {
                CachedFile file = added.get(reader.slice());
                for (int n = 0; n < batch.size(); n++) {
                    BinaryRowData row = serializer.toBinaryRow(batch.row(n));
                    size += RowSegment.HEADER_BYTES + row.getSizeInBytes();
                    check(spec, row, size);
                    writer.add(
                            key.hashOfRow(row),
                            file,
                            batch.rowIndex(n),
                            row.getSegments()[0].getArray(),
                            row.getSizeInBytes());
                    file.onRowsRead(batch.rowIndex(n));
                }
                if (Thread.currentThread().isInterrupted()) {
                    throw IoFuture.interrupted();
                }
            }
            return writer.finish();
        }
    }

    private void check(ScanSpec spec, RowData row, long size) {
        if (maxSize != null && size > maxSize) {
            throw spec.table()
                    .error(
                            "Version %d does not fit the lookup cache, whose 'lookup.full-cache.max-size' is %s. Raise or remove that option, look up fewer columns or rows, or use a temporal join."
                                    .formatted(
                                            spec.snapshot().version(),
                                            new MemorySize(maxSize).toHumanReadableString()));
        } else if (key.hasHiddenZero(row)) {
            throw spec.table()
                    .error(
                            ("Version %d has -0.0 in a floating-point key of the lookup, where a filter on zero would miss it."
                                            + " Use an ordinary join, or write such a filter as ABS(x) = 0.")
                                    .formatted(spec.snapshot().version()));
        }
    }
}
