package io.flinkdelta.delta.log.tail;

import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.log.discovery.CommitTimes;
import io.flinkdelta.delta.log.discovery.LogFileIndex;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Computes the adjusted file times of a stream's commits, with the same results as {@link CommitTimes}. Owned by one
 * thread.
 */
@Internal
public final class CommitClock {
    private static final long SECOND = 1000;

    private final DeltaTable table;

    /** The listed commits that the clock has not passed yet. It is null before the first listing. */
    private @Nullable NavigableMap<Long, FileInfo> listed;

    /** Some stores give times in milliseconds in a listing, but in whole seconds in a status request. */
    private boolean listsMillis;

    private long version = -1;
    private long time = Long.MIN_VALUE;

    public CommitClock(DeltaTable table) {
        this.table = table;
    }

    /** Returns epoch milliseconds. Commits must be passed in version order. */
    public long timeOf(Commit commit) throws IOException {
        if (listed == null) {
            listed = new LogFileIndex(table).listing().commits();
            listsMillis = listed.values().stream().anyMatch(file -> file.modificationTime() % SECOND != 0);
        }
        if (listsMillis && commit.fileTime() % SECOND == 0 && !listed.containsKey(commit.version())) {
            listed.putAll(new LogFileIndex(table).listingFrom(commit.version()).commits());
        }
        while (!listed.isEmpty() && listed.firstKey() <= commit.version()) {
            Map.Entry<Long, FileInfo> passed = listed.pollFirstEntry();
            advance(passed.getKey(), passed.getValue().modificationTime());
        }
        advance(commit.version(), commit.fileTime());
        return time;
    }

    private void advance(long next, long fileTime) {
        if (next > version) {
            version = next;
            time = CommitTimes.nextTime(time, fileTime);
        }
    }
}
