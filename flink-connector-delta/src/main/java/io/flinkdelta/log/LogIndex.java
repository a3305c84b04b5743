package io.flinkdelta.log;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.storage.DeltaTable;
import io.flinkdelta.storage.Prefetcher;
import io.flinkdelta.storage.StoredFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which log files exist. It remembers each answer, so it serves one planning pass, on one thread.
 *
 * <p>Only a listing tells where the log ends, since a missing name may be a gap. The listing starts at the version in {@code
 * _last_checkpoint}. Files whose names are known are probed instead, side by side in a remote log.
 */
final class LogIndex {

    private final DeltaTable table;

    private final Prefetcher prefetcher;
    private final Map<Long, Optional<StoredFile>> probed = new HashMap<>();
    private boolean hintWasRead;
    private @Nullable CheckpointHint hint;
    private @Nullable LogListing listing;
    private @Nullable Long newestVersion;

    LogIndex(DeltaTable table) {
        this.table = table;

        prefetcher = Prefetcher.ofLog(table.root());
    }

    DeltaTable table() {
        return table;
    }

    @Nullable CheckpointHint hint() {
        if (!hintWasRead) {
            hint = CheckpointHint.read(table);
            hintWasRead = true;
        }
        return hint;
    }

    /** The listing that has been made so far, if any. */
    @Nullable LogListing listed() {
        return listing;
    }

    /** A listing that has the files of a version and of all later ones. It is empty if the log has none. */
    LogListing listingFrom(long version) throws IOException {
        if (listing == null || listing.firstVersion > version) {
            listing = new LogListing(table.commits().listFrom(version), version);
            // What was absent before the listing may have come since.
            probed.values().removeIf(Optional::isEmpty);
            complete(listing);
        }
        return listing;
    }

    /** A listing that was cut short, or that a writer has overtaken, must not pass for an earlier log. */
    private void complete(LogListing listed) throws IOException {
        List<Long> ends = Stream.concat(
                        listed.commits.keySet().stream(),
                        Stream.of(Math.max(listed.newestVersion(), listed.firstVersion - 1)))
                .filter(version -> !listed.commits.containsKey(version + 1))
                .toList();
        for (long end : ends) {
            StoredFile next;
            for (long version = end + 1;
                    !listed.commits.containsKey(version) && (next = commit(version)) != null;
                    version++) {
                listed.commits.put(version, next);
            }
        }
    }

    /** Takes a commit whose writer had not finished when it was seen. */
    void update(long version, StoredFile whole) {
        probed.put(version, Optional.of(whole));
        if (listing != null) {
            listing.commits.put(version, whole);
        }
    }

    /** Lists the whole log, and fails if there is none. */
    LogListing listing() throws IOException {
        if (listingFrom(0).isEmpty()) {
            throw table.error("There is no _delta_log folder with commits in it. Set 'path' to the table's"
                    + " root, the folder that holds _delta_log.");
        }
        return listingFrom(0);
    }

    /**
     * A commit that a listing lacks is probed too: a listing can miss a file that is being added.
     */
    @Nullable StoredFile commit(long version) throws IOException {
        StoredFile listed = listing == null ? null : listing.commits.get(version);
        if (listed != null) {
            return listed;
        }
        probe(LongStream.of(version));
        return requireNonNull(probed.get(version)).orElse(null);
    }

    private void probe(LongStream versions) throws IOException {
        List<Long> unknown =
                versions.boxed().filter(version -> !probed.containsKey(version)).toList();
        List<Optional<StoredFile>> found = prefetcher.all(
                unknown, version -> () -> Optional.ofNullable(table.commits().findCommit(version)));
        for (int i = 0; i < unknown.size(); i++) {
            probed.put(unknown.get(i), found.get(i));
        }
    }

    /** Looks for some files of the log side by side. */
    List<Optional<StoredFile>> stat(List<String> names) throws IOException {
        return prefetcher.all(
                names,
                name -> () ->
                        Optional.ofNullable(table.io().status(table.logFolder().child(name))));
    }

    /** How many names to look for at once. */
    int wave() {
        return prefetcher.width();
    }

    /** Whether every commit of a range is there. Both ends are inclusive. */
    boolean hasCommits(long first, long last) throws IOException {
        for (long from = first; from <= last; from += wave()) {
            int count = (int) Math.min(wave(), last - from + 1);
            if (countExisting(from, count) < count) {
                return false;
            }
        }
        return true;
    }

    /** It gives the same answer every time. */
    long newestVersion() throws IOException {
        if (newestVersion == null) {
            CheckpointHint start = listing == null ? hint() : null;
            LogListing recent = listingFrom(start == null ? 0 : start.version());
            newestVersion = (recent.isEmpty() ? listing() : recent).newestVersion();
        }
        return newestVersion;
    }

    /** A commit, at or after an existing one, whose successor is absent. It takes logarithmically many probes. */
    long endOfRun(long existing) throws IOException {
        long version = existing;
        boolean isWidening = true;
        for (long step = 1; step > 0; step = isWidening ? step * 2 : step / 2) {
            boolean exists = commit(version + step) != null;
            version += exists ? step : 0;
            isWidening &= exists;
        }
        return version;
    }

    /** Probes so many versions side by side, and returns how many commits are there before the first that is not. */
    private int countExisting(long first, int count) throws IOException {
        probe(LongStream.range(first, first + count));
        int found = 0;
        while (found < count && commit(first + found) != null) {
            found++;
        }
        return found;
    }
}
