package io.flinkdelta.delta.log.parse;

import io.flinkdelta.common.io.FetchWindow;
import io.flinkdelta.common.io.IoFuture;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.delta.log.stats.StatisticsColumn;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Opens log files one after another. In a remote log, it fetches the next files in the background. Owned by one thread
 * at a time.
 */
@Internal
public final class LogFileQueue implements AutoCloseable {
    private final Prefetcher prefetcher;
    private final List<StatisticsColumn> columns;
    private final Deque<LogFile> waiting;
    private final Deque<Prefetched> prefetched = new ArrayDeque<>();

    private final FetchWindow window = new FetchWindow();

    private record Prefetched(LogFile file, IoFuture<Opened> opened) {}

    /** Wraps a nullable reader, so that a discarded request closes it. */
    private record Opened(@Nullable ActionReader actions) implements AutoCloseable {
        @Override
        public void close() {
            IOUtils.closeQuietly(actions);
        }
    }

    /** Opens nothing yet. The columns are those for which {@link ActionKind#STATISTICS} is requested. */
    public LogFileQueue(DeltaTable table, List<LogFile> files, List<StatisticsColumn> columns) {
        prefetcher = Prefetcher.forLog(table.root());
        this.columns = columns;
        waiting = new ArrayDeque<>(files);
    }

    public void add(LogFile file) {
        waiting.add(file);
    }

    /** Returns the file that {@link #open} will open next, or null if there is none. */
    public @Nullable LogFile peek() {
        return prefetched.isEmpty() ? waiting.peek() : prefetched.getFirst().file();
    }

    /** Opens the next file. If it was prefetched, the reader may also return kinds that an earlier call requested. */
    public ActionReader open(Set<ActionKind> kinds) throws IOException {
        Set<ActionKind> asked = EnumSet.copyOf(kinds);
        Prefetched first = prefetched.poll();
        LogFile file = first == null ? waiting.removeFirst() : first.file();
        if (prefetcher.concurrency() > 1) {
            prefetchAfter(file, asked);
        }
        window.onNextFile(first == null || first.opened().isDone());
        ActionReader opened = first == null ? null : first.opened().await().actions();
        return opened != null ? opened : file.open(asked, columns);
    }

    private void prefetchAfter(LogFile current, Set<ActionKind> kinds) {
        long bytes = current.prefetchedBytes()
                + prefetched.stream()
                        .mapToLong(ahead -> ahead.file().prefetchedBytes())
                        .sum();
        // The caller may find all it needs in the commits, so the checkpoint is not prefetched until they end.
        while (!waiting.isEmpty() && waiting.getFirst().isCommitOrCompaction() == current.isCommitOrCompaction()) {
            LogFile next = waiting.getFirst();
            bytes += next.prefetchedBytes();
            if (!window.allows(prefetched.size() + 2, bytes)) {
                return;
            }
            waiting.removeFirst();
            prefetched.add(new Prefetched(next, prefetcher.submit(() -> new Opened(next.openEarly(kinds, columns)))));
        }
    }

    @Override
    public void close() {
        prefetched.forEach(file -> file.opened().discard());
        prefetched.clear();
    }
}
