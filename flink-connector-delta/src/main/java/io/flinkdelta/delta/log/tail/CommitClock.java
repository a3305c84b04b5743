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

/** Gives a stream's commits the file times that {@link CommitTimes} gives them. One thread owns it. */
@Internal
public final class CommitClock {
    private static final long SECOND = 1000;

    private final DeltaTable table;

    /** The listed commits that the clock has not passed yet. It is null before the first listing. */
    private @Nullable NavigableMap<Long, FileInfo> listed;

    /** Some stores list times in milliseconds, but give them in seconds when a file is probed. */
    private boolean listsMillis;

    private long version = -1;
    private long time = Long.MIN_VALUE;

    public CommitClock(DeltaTable table) {
        this.table = table;
    }

    /** Returns epoch milliseconds. It takes commits in the order of their versions. */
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
