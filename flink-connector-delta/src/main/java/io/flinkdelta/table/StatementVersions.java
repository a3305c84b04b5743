package io.flinkdelta.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.flinkdelta.storage.Location;
import io.flinkdelta.storage.Prefetcher;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.ReadableConfig;

/**
 * Gives all references to a table in one statement the same newest version.
 *
 * <p>Flink makes a source for each reference, at any time before the statement runs, and does not say which belong together.
 * But it translates all of them under one query start time. So the first reference to be translated looks at the log, and
 * the others take its answer. The next statement has another start time, and looks again.
 */
final class StatementVersions {
    /** The last statement of each session, by the identity of its settings. */
    private static final Cache<ReadableConfig, Statement> STATEMENTS =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    private record Statement(long start, Map<String, Long> newestByTable) {}

    private StatementVersions() {}

    /** Takes how to find the newest version, which is used only if the statement has none for this table yet. */
    static long newest(Session session, Location table, Prefetcher.Request<Long> finder) throws IOException {
        Long start = session.queryStart();
        if (start == null) {
            return finder.make();
        }
        Statement statement = STATEMENTS.getIfPresent(session.config());
        if (statement == null || statement.start() != start) {
            statement = new Statement(start, new HashMap<>());
            STATEMENTS.put(session.config(), statement);
        }
        String name = TablePaths.canonical(table);
        Long newest = statement.newestByTable().get(name);
        if (newest == null) {
            newest = finder.make();
            statement.newestByTable().put(name, newest);
        }
        return newest;
    }
}
