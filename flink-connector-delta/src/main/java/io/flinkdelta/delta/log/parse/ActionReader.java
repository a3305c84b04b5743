package io.flinkdelta.delta.log.parse;

import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.log.stats.FileStatistics;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Streams the actions of one log file, in the file's order. Its errors name the file. */
@Internal
public interface ActionReader extends Closeable {
    /** Moves to the next action, and reads as little of it as it can. Returns null at the end. */
    @Nullable ActionKind advance() throws IOException;

    /** The one that it has moved to. */
    Action action() throws IOException;

    /** Returns null at the end. */
    default @Nullable Action next() throws IOException {
        return advance() == null ? null : action();
    }

    /** That of the add that it has moved to. It costs nothing to read. */
    long size();

    /** Those of the add that it has moved to: see {@link AddFile}. */
    @Nullable Map<String, @Nullable String> partitionValues() throws IOException;

    /** Those of the file that it has moved to. */
    FileStatistics statistics() throws IOException;

    /**
     * How many of the file's entries, of any kind, have been passed. Stored state holds this and
     * the fingerprint, so their meaning must not change.
     */
    long position();

    /** Differs, in all likelihood, for a file that has other adds up to the position. */
    long fingerprint();
}
