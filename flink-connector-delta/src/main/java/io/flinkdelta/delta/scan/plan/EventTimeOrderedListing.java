package io.flinkdelta.delta.scan.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.PriorityQueue;
import net.openhft.hashing.LongHashFunction;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Returns another listing's files in order of their minimum event time, so that the watermark can advance while they
 * are read. To bound its memory, it makes repeated passes over the listing, and keeps only the next files in order each
 * time.
 */
@Internal
public final class EventTimeOrderedListing implements FileListing {
    public static final int FILES_PER_PASS = 65_536;

    private static final Comparator<Ranked> ORDER =
            Comparator.comparingLong(Ranked::time).thenComparingLong(Ranked::ordinal);

    private final Source source;
    private final int filesPerPass;
    private final Deque<Ranked> ready = new ArrayDeque<>();

    private ListingProgress.@Nullable ByEventTime lastReturned;

    private @Nullable Pass pass;
    private boolean isLastPassDone;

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

    private record Ranked(long time, long ordinal, Entry entry) {}

    private static final class Pass {
        final FileListing files;
        final PriorityQueue<Ranked> latestFirst = new PriorityQueue<>(ORDER.reversed());
        long ordinal;
        long fingerprint;
        boolean leftSomeOut;

        Pass(FileListing files) {
            this.files = files;
        }
    }

    public EventTimeOrderedListing(Source source, ListingProgress.@Nullable ByEventTime resumeAt, int filesPerPass) {
        this.source = source;
        this.filesPerPass = filesPerPass;
        lastReturned = resumeAt;
    }

    @Override
    public @Nullable Entry next() throws IOException {
        Ranked next = ready.poll();
        if (next != null) {
            long fingerprint = (lastReturned == null ? 0 : lastReturned.fingerprint()) + fingerprintOf(next.entry());
            lastReturned = new ListingProgress.ByEventTime(source.segment(), next.time(), next.ordinal(), fingerprint);
            return next.entry();
        } else if (isLastPassDone) {
            return null;
        }
        pass = pass != null ? pass : new Pass(source.opener().open());
        Entry entry = pass.files.next();
        if (entry == null) {
            finish(pass);
            return Entry.NOTHING;
        } else if (entry.planned() == null) {
            return lastReturned == null ? entry : Entry.NOTHING;
        }
        consider(pass, new Ranked(entry.planned().slice().file().minEventTime(), pass.ordinal++, entry));
        return Entry.NOTHING;
    }

    private void consider(Pass current, Ranked file) {
        if (lastReturned != null
                && ORDER.compare(file, new Ranked(lastReturned.time(), lastReturned.ordinal(), Entry.NOTHING)) <= 0) {
            current.fingerprint += fingerprintOf(file.entry());
            return;
        }
        current.latestFirst.add(file);
        if (current.latestFirst.size() > filesPerPass) {
            current.latestFirst.remove();
            current.leftSomeOut = true;
        }
    }

    private void finish(Pass done) throws IOException {
        close();
        if (lastReturned != null && done.fingerprint != lastReturned.fingerprint()) {
            throw source.table()
                    .error(
                            ("The files of version %d were being read in the order of their event time, and that order has"
                                            + " changed, so the scan cannot tell which it has read. Restore the job with its"
                                            + " earlier filter, watermark and options, or start it without its state, into an emptied sink.")
                                    .formatted(source.version()));
        }
        while (!done.latestFirst.isEmpty()) {
            ready.addFirst(done.latestFirst.remove());
        }
        isLastPassDone = !done.leftSomeOut;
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
        Pass open = pass;
        pass = null;
        if (open != null) {
            open.files.close();
        }
    }
}
