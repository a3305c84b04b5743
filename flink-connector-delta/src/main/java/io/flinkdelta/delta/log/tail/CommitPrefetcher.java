package io.flinkdelta.delta.log.tail;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.io.FetchWindow;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.IoFuture;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.delta.log.parse.LogFile;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the commits of a remote log ahead of a stream. A stream with a watermark reads each commit twice, first for
 * its event times, so commits are also kept until they are released. Owned by one thread.
 */
final class CommitPrefetcher {
    private static final long MAX_KEPT_BYTES = 16 << 20;
    private static final long ENTRY_BYTES = 200;

    /** A later commit takes a status request before it is fetched. */
    private static final int MAX_KNOWN = 10_000;

    private final DeltaTable table;
    private final Prefetcher prefetcher;
    private final FetchWindow window = new FetchWindow();
    private final NavigableMap<Long, FileInfo> known = new TreeMap<>();
    private final NavigableMap<Long, IoFuture<Fetched>> requested = new TreeMap<>();
    private final NavigableMap<Long, Fetched> kept = new TreeMap<>();
    private long keptBytes;
    private long firstNeeded;

    /** A commit's status, and its contents unless it is too large to hold. */
    @SuppressWarnings("ArrayRecordComponent") // These are never compared.
    record Fetched(FileInfo file, byte @Nullable [] bytes) {
        static Fetched of(DeltaTable table, long version, FileInfo file) throws IOException {
            return new Fetched(file, LogFile.commit(table, version, file).fetchIfSmall());
        }

        long heapBytes() {
            return ENTRY_BYTES + (bytes == null ? 0 : bytes.length);
        }
    }

    CommitPrefetcher(DeltaTable table, long firstNeeded) {
        this.table = table;
        this.firstNeeded = firstNeeded;
        prefetcher = Prefetcher.forLog(table.root());
    }

    /** Takes the statuses that a listing or a poll has found, so that they are not requested again. */
    void addKnown(NavigableMap<Long, FileInfo> commits) {
        commits.tailMap(firstNeeded).forEach((version, file) -> {
            FileInfo before = known.size() < MAX_KNOWN ? known.put(version, file) : known.replace(version, file);
            if (before != null && before.size() != file.size()) {
                drop(version, version);
            }
        });
    }

    /** Returns a commit, and requests those after it up to {@code lastVersion}. */
    Fetched fetch(long version, long lastVersion) throws IOException {
        long bytes = 0;
        for (long next = version; next <= Math.max(version, lastVersion); next++) {
            bytes += LogFile.commit(table, next, known.get(next)).prefetchedBytes();
            if (!window.allows((int) (next - version) + 1, bytes)) {
                break;
            } else if (!kept.containsKey(next)) {
                requested.computeIfAbsent(next, this::request);
            }
        }
        Fetched commit = kept.get(version);
        return commit != null ? commit : await(version);
    }

    private IoFuture<Fetched> request(long version) {
        FileInfo file = known.get(version);
        return prefetcher.submit(() -> Fetched.of(table, version, file != null ? file : lookUp(version)));
    }

    private FileInfo lookUp(long version) throws IOException {
        LogFile commit = LogFile.commit(table, version, null);
        try {
            return commit.status();
        } catch (IOException e) {
            throw commit.classify(e);
        }
    }

    private Fetched await(long version) throws IOException {
        IoFuture<Fetched> request = requireNonNull(requested.remove(version));
        window.onNextFile(request.isDone());
        Fetched commit = request.await();
        if (keptBytes + commit.heapBytes() <= MAX_KEPT_BYTES) {
            kept.put(version, commit);
            keptBytes += commit.heapBytes();
        }
        return commit;
    }

    /** Forgets the commits up to a version, which will not be read again. */
    void release(long version) {
        firstNeeded = version + 1;
        forget(0, version);
    }

    /** Forgets all that is known of a range of versions. Both ends are inclusive. */
    void forget(long first, long last) {
        known.subMap(first, true, last, true).clear();
        drop(first, last);
    }

    private void drop(long first, long last) {
        Map<Long, IoFuture<Fetched>> requests = requested.subMap(first, true, last, true);
        requests.values().forEach(IoFuture::discard);
        requests.clear();
        Map<Long, Fetched> commits = kept.subMap(first, true, last, true);
        keptBytes -= commits.values().stream().mapToLong(Fetched::heapBytes).sum();
        commits.clear();
    }
}
