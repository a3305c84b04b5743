package io.flinkdelta.log;

import io.flinkdelta.storage.DeltaTable;
import io.flinkdelta.storage.IoFuture;
import io.flinkdelta.storage.Prefetcher;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Opens log files one after another. In a remote log, the next ones are fetched meanwhile. Owned by one thread at a time. */
final class LogFileQueue implements AutoCloseable {
    private final Prefetcher prefetcher;
    private final List<StatisticsColumn> columns;
    private final Deque<LogFile> waiting;
    private final Deque<Early> early = new ArrayDeque<>();

    private record Early(LogFile file, IoFuture<Opened> opened) {}

    /** So that a discarded request closes its file. */
    private record Opened(@Nullable ActionReader actions) implements AutoCloseable {
        @Override
        public void close() {
            IOUtils.closeQuietly(actions);
        }
    }

    /** Opens nothing yet. Takes the columns that {@link ActionKind#STATISTICS} is about. */
    LogFileQueue(DeltaTable table, List<LogFile> files, List<StatisticsColumn> columns) {
        prefetcher = Prefetcher.ofLog(table.root());
        this.columns = columns;
        waiting = new ArrayDeque<>(files);
    }

    void add(LogFile file) {
        waiting.add(file);
    }

    /** The one that {@link #open} takes next; null if there is none. */
    @Nullable LogFile peek() {
        return early.isEmpty() ? waiting.peek() : early.getFirst().file();
    }

    /** The reader may also give kinds that were asked of an earlier file. */
    ActionReader open(Set<ActionKind> kinds) throws IOException {
        Set<ActionKind> asked = EnumSet.copyOf(kinds);
        Early first = early.poll();
        LogFile file = first == null ? waiting.removeFirst() : first.file();
        // The commits may have all that is wanted, so nothing of the checkpoint is fetched before they end.
        while (early.size() + 1 < prefetcher.width()
                && !waiting.isEmpty()
                && waiting.getFirst().isTail() == file.isTail()) {
            LogFile next = waiting.removeFirst();
            early.add(new Early(next, prefetcher.start(() -> new Opened(next.openEarly(asked, columns)))));
        }
        ActionReader opened = first == null ? null : first.opened().await().actions();
        return opened != null ? opened : file.open(asked, columns);
    }

    @Override
    public void close() {
        early.forEach(file -> file.opened().discard());
        early.clear();
    }
}
