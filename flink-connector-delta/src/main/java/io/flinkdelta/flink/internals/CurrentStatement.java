package io.flinkdelta.flink.internals;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.scan.VersionScope;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.util.function.SupplierWithException;

/**
 * The statement that Flink is translating in a session. All its references to a table get the same newest version.
 *
 * <p>Flink creates a source for each reference, at any time before the statement runs, and does not say which sources
 * belong together. But it translates all of them under one query start time, which it keeps in a private setting. The
 * first reference to be translated reads the log, and the others reuse its answer. The next statement has another start
 * time, and reads the log again.
 */
@Internal
public record CurrentStatement(ReadableConfig session) implements VersionScope {
    /** The value of {@code CURRENT_TIMESTAMP} in batch. */
    private static final ConfigOption<Long> QUERY_START =
            ConfigOptions.key("__table.query-start.epoch-time__").longType().noDefaultValue();

    /** The last statement of each session, by the identity of the session's settings. */
    private static final Cache<ReadableConfig, PinnedVersions> LAST_STATEMENTS =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    private record PinnedVersions(long start, Map<String, List<Pin>> byPath) {}

    private record Pin(DeltaTable table, long version) {
        /** Two S3 servers can have the same path. If the tables are reached in different ways, their commits decide. */
        boolean isFor(DeltaTable other) throws IOException {
            if (table.root().isLocal() || table.io().equals(other.io())) {
                return true;
            }
            FileInfo commit = table.commits().findCommit(version);
            return commit != null
                    && table.commits().isSameCommit(commit, other.commits().findCommit(version));
        }
    }

    /** False between statements, when the query start time is not set. */
    public boolean isBeingTranslated() {
        return session.getOptional(QUERY_START).isPresent();
    }

    @Override
    public long newestVersion(DeltaTable table, SupplierWithException<Long, IOException> lookUp) throws IOException {
        Long start = session.getOptional(QUERY_START).orElse(null);
        if (start == null) {
            return lookUp.get();
        }
        PinnedVersions versions = LAST_STATEMENTS.getIfPresent(session);
        if (versions == null || versions.start() != start) {
            versions = new PinnedVersions(start, new HashMap<>());
            LAST_STATEMENTS.put(session, versions);
        }
        List<Pin> pins = versions.byPath().computeIfAbsent(table.root().canonicalName(), path -> new ArrayList<>());
        for (Pin pin : pins) {
            if (pin.isFor(table)) {
                return pin.version();
            }
        }
        long newest = lookUp.get();
        pins.add(new Pin(table, newest));
        return newest;
    }
}
