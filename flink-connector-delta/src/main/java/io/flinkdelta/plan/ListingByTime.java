package io.flinkdelta.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.flinkdelta.log.LogSegment;
import io.flinkdelta.split.DataFile;
import io.flinkdelta.storage.DeltaTable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.PriorityQueue;
import net.openhft.hashing.LongHashFunction;
import org.jspecify.annotations.Nullable;

/**
 * Another listing's files by their earliest event time, so that the watermark can rise while they are read. It passes
 * over all of them again and again, and keeps the next so many each time. That bounds its memory.
 */
final class ListingByTime implements Listing {
    static final int FILES_PER_PASS = 65_536;

    private static final Comparator<Ranked> ORDER =
            Comparator.comparingLong(Ranked::time).thenComparingLong(Ranked::place);

    private final Source source;
    private final int filesPerPass;
    private final Deque<Ranked> ready = new ArrayDeque<>();

    /** The last file that was handed out. */
    private Progress.@Nullable ByTime last;

    private @Nullable Pass pass;
    private boolean isLastPassDone;

    /**
     * What is put in order.
     *
     * @param segment the log files of a snapshot; null for a commit
     */
    record Source(DeltaTable table, long version, @Nullable LogSegment segment, Opener opener) {}

    interface Opener {
        Listing open() throws IOException;
    }

    private record Ranked(long time, long place, Entry entry) {}

    private static final class Pass {
        final Listing files;
        final PriorityQueue<Ranked> latestFirst = new PriorityQueue<>(ORDER.reversed());
        long place;
        long fingerprint;
        boolean leftSomeOut;

        Pass(Listing files) {
            this.files = files;
        }
    }

    ListingByTime(Source source, Progress.@Nullable ByTime resumeAt, int filesPerPass) {
        this.source = source;
        this.filesPerPass = filesPerPass;
        last = resumeAt;
    }

    @Override
    public @Nullable Entry next() throws IOException {
        Ranked next = ready.poll();
        if (next != null) {
            long fingerprint = (last == null ? 0 : last.fingerprint()) + fingerprintOf(next.entry());
            last = new Progress.ByTime(source.segment(), next.time(), next.place(), fingerprint);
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
            return last == null ? entry : Entry.NOTHING;
        }
        consider(pass, new Ranked(entry.planned().slice().file().earliest(), pass.place++, entry));
        return Entry.NOTHING;
    }

    private void consider(Pass current, Ranked file) {
        if (last != null && ORDER.compare(file, new Ranked(last.time(), last.place(), Entry.NOTHING)) <= 0) {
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
        if (last != null && done.fingerprint != last.fingerprint()) {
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

    /** These add up to the same for the same files, in any order. Stored state holds the sum. */
    private static long fingerprintOf(Entry entry) {
        DataFile file = requireNonNull(entry.planned()).slice().file();
        return LongHashFunction.xx().hashBytes((file.change().name() + file.path()).getBytes(UTF_8));
    }

    @Override
    public Progress progress() {
        return last == null ? new Progress.NotStarted() : last;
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
