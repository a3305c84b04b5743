package io.flinkdelta.delta.scan.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.scan.plan.EventTimeSorter.Ranked;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import net.openhft.hashing.LongHashFunction;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Returns another listing's files in order of their minimum event time, so that the watermark can advance while they
 * are read. It reads that listing once, and once more after each restore.
 */
@Internal
public final class EventTimeOrderedListing implements FileListing {
    public static final int FILES_IN_HEAP = 65_536;

    private final Source source;
    private final EventTimeSorter sorter;
    private ListingProgress.@Nullable ByEventTime lastReturned;
    private @Nullable FileListing unordered;
    private boolean isSorted;
    private long ordinal;

    /** The fingerprint of the files that were returned before a restore, as the log has them now. */
    private long passedFingerprint;

    /**
     * The listing to order.
     *
     * @param segment the log files of a snapshot, or null for a commit
     */
    public record Source(
            DeltaTable table, long version, @Nullable LogSegment segment, Opener opener) {}

    public interface Opener {
        FileListing open() throws IOException;
    }

    public EventTimeOrderedListing(Source source, ListingProgress.@Nullable ByEventTime resumeAt, int filesInHeap) {
        this.source = source;
        sorter = new EventTimeSorter(filesInHeap);
        lastReturned = resumeAt;
    }

    @Override
    public @Nullable Entry next() throws IOException {
        if (!isSorted) {
            return collectNext();
        }
        Ranked next = sorter.poll();
        if (next == null) {
            return null;
        }
        long fingerprint = (lastReturned == null ? 0 : lastReturned.fingerprint()) + fingerprintOf(next.entry());
        lastReturned = new ListingProgress.ByEventTime(source.segment(), next.time(), next.ordinal(), fingerprint);
        return next.entry();
    }

    /** Takes one file at a time, so that a step of planning stays short. */
    private Entry collectNext() throws IOException {
        unordered = unordered != null ? unordered : source.opener().open();
        Entry entry = unordered.next();
        if (entry == null) {
            closeUnordered();
            checkPassedFiles();
            isSorted = true;
            return Entry.NOTHING;
        } else if (entry.planned() == null) {
            return lastReturned == null ? entry : Entry.NOTHING;
        }
        Ranked file = new Ranked(entry.planned().slice().file().minEventTime(), ordinal++, entry);
        if (lastReturned != null
                && EventTimeSorter.ORDER.compare(
                                file, new Ranked(lastReturned.time(), lastReturned.ordinal(), Entry.NOTHING))
                        <= 0) {
            passedFingerprint += fingerprintOf(entry);
        } else {
            sorter.add(file);
        }
        return Entry.NOTHING;
    }

    private void checkPassedFiles() {
        if (lastReturned != null && passedFingerprint != lastReturned.fingerprint()) {
            throw source.table()
                    .error(
                            ("The files of version %d were being read in the order of their event time, and that order has"
                                            + " changed, so the scan cannot tell which it has read. Restore the job with its"
                                            + " earlier filter, watermark and options, or start it without its state, into an emptied sink.")
                                    .formatted(source.version()));
        }
    }

    /** The sum of these hashes identifies a set of files in any order. Stored state holds that sum. */
    private static long fingerprintOf(Entry entry) {
        ScanFile file = requireNonNull(entry.planned()).slice().file();
        return LongHashFunction.xx().hashBytes((file.change().name() + file.path()).getBytes(UTF_8));
    }

    @Override
    public ListingProgress progress() {
        return lastReturned == null ? new ListingProgress.NotStarted() : lastReturned;
    }

    @Override
    public void close() throws IOException {
        try (sorter) {
            closeUnordered();
        }
    }

    private void closeUnordered() throws IOException {
        FileListing open = unordered;
        unordered = null;
        if (open != null) {
            open.close();
        }
    }
}
