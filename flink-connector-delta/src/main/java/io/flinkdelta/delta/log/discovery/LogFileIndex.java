package io.flinkdelta.delta.log.discovery;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which log files exist. It caches each answer, so it serves one planning pass on one thread.
 *
 * <p>Only a listing shows where the log ends, because a missing commit may be a gap. The listing starts at the version
 * in {@code _last_checkpoint}. Files whose names are known get a status request instead, in parallel if the log is
 * remote.
 */
@Internal
public final class LogFileIndex {
    private static final int FEWEST_MORE_PROBES = 8;

    private final DeltaTable table;

    private final Prefetcher prefetcher;
    private final Map<Long, Optional<FileInfo>> probed = new HashMap<>();
    private boolean isLastCheckpointRead;
    private @Nullable LastCheckpoint lastCheckpoint;
    private @Nullable LogListing listing;
    private @Nullable Long newestVersion;

    public LogFileIndex(DeltaTable table) {
        this.table = table;

        prefetcher = Prefetcher.forLog(table.root());
    }

    public DeltaTable table() {
        return table;
    }

    public @Nullable LastCheckpoint lastCheckpoint() {
        if (!isLastCheckpointRead) {
            lastCheckpoint = LastCheckpoint.read(table);
            isLastCheckpointRead = true;
        }
        return lastCheckpoint;
    }

    /** Returns the listing that has already been made, or null. */
    @Nullable LogListing cachedListing() {
        return listing;
    }

    /** Returns a listing with the files of a version and of all later versions. It is empty if the log has none. */
    public LogListing listingFrom(long version) throws IOException {
        return listingFrom(version, listed -> {});
    }

    private LogListing listingFrom(long version, Consumer<LogListing> beforeFillingGaps) throws IOException {
        if (listing == null || listing.firstVersion() > version) {
            listing = new LogListing(table.commits().listFrom(version), version);
            // A commit that was absent before the listing may have been written since.
            probed.values().removeIf(Optional::isEmpty);
            beforeFillingGaps.accept(listing);
            fillGaps(listing);
        }
        return listing;
    }

    /**
     * Asks for the commit after each run of listed commits. A listing can be truncated or overtaken by a writer, and
     * must not pass for an older log.
     */
    private void fillGaps(LogListing listed) throws IOException {
        List<Long> ends = Stream.concat(
                        listed.commits().keySet().stream(),
                        Stream.of(Math.max(listed.newestVersion(), listed.firstVersion() - 1)))
                .filter(version -> !listed.commits().containsKey(version + 1))
                .toList();
        for (long end : ends) {
            FileInfo next;
            for (long version = end + 1;
                    !listed.commits().containsKey(version) && (next = commit(version)) != null;
                    version++) {
                listed.commits().put(version, next);
            }
        }
    }

    /** Replaces the status of a commit that was still being written when it was first seen. */
    public void update(long version, FileInfo whole) {
        probed.put(version, Optional.of(whole));
        if (listing != null) {
            listing.commits().put(version, whole);
        }
    }

    /** Lists the whole log, and fails if there is none. */
    public LogListing listing() throws IOException {
        if (listingFrom(0).isEmpty()) {
            throw table.error("There is no _delta_log folder with commits in it. Set 'path' to the table's"
                    + " root, the folder that holds _delta_log.");
        }
        return listingFrom(0);
    }

    /**
     * Returns a commit's file, or null. A commit that the listing lacks is looked up, because a listing can miss a file
     * that is being added.
     */
    public @Nullable FileInfo commit(long version) throws IOException {
        FileInfo listed = listing == null ? null : listing.commits().get(version);
        if (listed != null) {
            return listed;
        }
        probe(LongStream.of(version));
        return requireNonNull(probed.get(version)).orElse(null);
    }

    /** Looks up commits in parallel, so that {@link #commit} needs no request for them. */
    public void probe(LongStream versions) throws IOException {
        List<Long> unknown =
                versions.boxed().filter(version -> !probed.containsKey(version)).toList();
        List<Optional<FileInfo>> found = prefetcher.invokeAll(
                unknown, version -> () -> Optional.ofNullable(table.commits().findCommit(version)));
        for (int i = 0; i < unknown.size(); i++) {
            probed.put(unknown.get(i), found.get(i));
        }
    }

    /** Requests the status of several log files in parallel. */
    List<Optional<FileInfo>> status(List<String> names) throws IOException {
        return prefetcher.invokeAll(
                names,
                name -> () ->
                        Optional.ofNullable(table.io().status(table.logFolder().child(name))));
    }

    /** Returns how many status requests can run at once. */
    int concurrency() {
        return prefetcher.concurrency();
    }

    /** Whether every commit of a range is there. Both ends are inclusive. */
    boolean hasCommits(long first, long last) throws IOException {
        for (long from = first; from <= last; from += concurrency()) {
            int count = (int) Math.min(concurrency(), last - from + 1);
            if (countExisting(from, count) < count) {
                return false;
            }
        }
        return true;
    }

    /** Returns the newest version. Later calls give the same answer. */
    public long newestVersion() throws IOException {
        return newestVersion(listed -> {});
    }

    /**
     * The consumer gets the listing before its end is confirmed, so that its own requests can overlap with that one.
     */
    public long newestVersion(Consumer<LogListing> onListed) throws IOException {
        if (newestVersion == null) {
            LogListing recent = listing;
            if (recent == null) {
                LastCheckpoint start = lastCheckpoint();
                recent = listingFrom(start == null ? 0 : start.version(), onListed);
            }
            newestVersion = (recent.isEmpty() ? listing() : recent).newestVersion();
        }
        return newestVersion;
    }

    /** Returns the commits that have been seen so far, without a request. */
    public NavigableMap<Long, FileInfo> knownCommits() {
        NavigableMap<Long, FileInfo> known = listing == null ? new TreeMap<>() : new TreeMap<>(listing.commits());
        probed.forEach((version, file) -> file.ifPresent(found -> known.putIfAbsent(version, found)));
        return known;
    }

    /**
     * Starts at an existing commit, and finds one whose successor is absent. It first looks up twice the expected
     * number of new commits and one more, in parallel. If it expects none and finds none, that is one request.
     */
    public long lastConsecutiveCommit(long existing, long expected) throws IOException {
        // One answer of a catalog covers all versions, and parallel look-ups would each ask it.
        int most = table.commits().isCatalogManaged() ? 1 : concurrency();
        long version = existing;
        for (long wanted = 2 * expected + 1; ; wanted = Math.max(FEWEST_MORE_PROBES, 2 * wanted)) {
            int count = (int) Math.min(wanted, most);
            int found = countExisting(version + 1, count);
            version += found;
            if (found < count) {
                return version;
            } else if (count == most) {
                return searchEnd(version);
            }
        }
    }

    /** The number of requests is logarithmic in the distance. */
    private long searchEnd(long existing) throws IOException {
        long version = existing;
        boolean isWidening = true;
        for (long step = 1; step > 0; step = isWidening ? step * 2 : step / 2) {
            boolean exists = commit(version + step) != null;
            version += exists ? step : 0;
            isWidening &= exists;
        }
        return version;
    }

    /** Looks up {@code count} commits in parallel, and returns how many exist before the first missing one. */
    private int countExisting(long first, int count) throws IOException {
        probe(LongStream.range(first, first + count));
        int found = 0;
        while (found < count && commit(first + found) != null) {
            found++;
        }
        return found;
    }
}
