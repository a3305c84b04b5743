package io.flinkdelta.log;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.storage.Location;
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
 * Finds out which log files exist, without a listing if it can. It remembers each answer, so it
 * serves one planning pass, on one thread.
 *
 * <p>Flink can only list a whole folder. So where {@code _last_checkpoint} gives a foothold, later
 * commits are probed by name. In a remote log that goes in waves, each of which takes the time of one request.
 */
final class LogIndex {
    /**
     * How many names past the apparent end are probed, so that a gap is not taken for the end.
     * Writers checkpoint every ten commits by default, so this covers all that a fresh hint lacks.
     */
    static final int LOOKAHEAD = 10;

    private final Location table;
    private final Location folder;
    private final Prefetcher prefetcher;
    private final Map<Long, Optional<StoredFile>> probed = new HashMap<>();
    private boolean hintWasRead;
    private @Nullable CheckpointHint hint;
    private @Nullable LogListing listing;

    LogIndex(Location table) {
        this.table = table;
        this.folder = LogFile.folder(table);
        prefetcher = Prefetcher.ofLog(table);
    }

    Location table() {
        return table;
    }

    Location folder() {
        return folder;
    }

    @Nullable CheckpointHint hint() {
        if (!hintWasRead) {
            hint = CheckpointHint.read(folder);
            hintWasRead = true;
        }
        return hint;
    }

    boolean isListed() {
        return listing != null;
    }

    LogListing listingOrNone() throws IOException {
        if (listing == null) {
            listing = new LogListing(folder.list());
            // What was absent before the listing may have come since.
            probed.values().removeIf(Optional::isEmpty);
            complete(listing);
        }
        return listing;
    }

    /** A listing that was cut short, or that a writer has overtaken, must not pass for an earlier log. */
    private void complete(LogListing listed) throws IOException {
        List<Long> ends = Stream.concat(listed.commits.keySet().stream(), Stream.of(listed.newestVersion()))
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

    /** Lists the log, and fails if there is none. */
    LogListing listing() throws IOException {
        if (listingOrNone().isEmpty()) {
            throw error("There is no _delta_log folder with commits in it. Set 'path' to the table's"
                    + " root, the folder that holds _delta_log.");
        }
        return listingOrNone();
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
        List<Optional<StoredFile>> found =
                stat(unknown.stream().map(LogNames::commit).toList());
        for (int i = 0; i < unknown.size(); i++) {
            probed.put(unknown.get(i), found.get(i));
        }
    }

    /** Looks for some files of the log side by side. */
    List<Optional<StoredFile>> stat(List<String> names) throws IOException {
        return prefetcher.all(
                names, name -> () -> Optional.ofNullable(folder.child(name).stat()));
    }

    /** How many names to look for at once. */
    int wave() {
        return prefetcher.width();
    }

    /** Whether every commit of a range is there. Both ends are inclusive. */
    boolean hasCommits(long first, long last) throws IOException {
        for (long from = first; from <= last; from += wave()) {
            int count = (int) Math.min(wave(), last - from + 1);
            if (countExisting(from - 1, 1, count) < count) {
                return false;
            }
        }
        return true;
    }

    long newestVersion() throws IOException {
        CheckpointHint foothold = hint();
        if (isListed() || foothold == null) {
            return listing().newestVersion();
        }
        // Cleanup removes the oldest commits first, so if this one is there, so are the later ones.
        if (countExisting(foothold.version() - 1, 1, wave()) == 0) {
            return listing().newestVersion();
        }
        long newest = endOfRun(foothold.version(), Math.max(1, wave() - 1));
        probe(LongStream.rangeClosed(newest + 2, newest + LOOKAHEAD));
        for (long ahead = newest + 2; ahead <= newest + LOOKAHEAD; ahead++) {
            if (commit(ahead) != null) {
                return listing().newestVersion();
            }
        }
        return newest;
    }

    /** A commit, at or after an existing one, whose successor is absent; in logarithmically many waves of so many probes. */
    long endOfRun(long existing, int probes) throws IOException {
        long version = existing;
        boolean isWidening = true;
        for (long step = 1; step > 0; step = isWidening ? step * (probes + 1) : step / (probes + 1)) {
            int found = countExisting(version, step, probes);
            version += found * step;
            isWidening &= found == probes;
        }
        return version;
    }

    /** Probes at even steps after a version, and returns how many commits are there before the first that is not. */
    private int countExisting(long after, long step, int probes) throws IOException {
        probe(LongStream.rangeClosed(1, probes).map(n -> after + n * step));
        int found = 0;
        while (found < probes && commit(after + (found + 1) * step) != null) {
            found++;
        }
        return found;
    }

    DeltaReadException error(String problem) {
        return new DeltaReadException(table.toString(), problem);
    }
}
