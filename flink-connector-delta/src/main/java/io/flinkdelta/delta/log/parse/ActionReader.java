package io.flinkdelta.delta.log.parse;

import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.log.stats.FileStatistics;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Streams the actions of one log file, in the file's order. Its errors name the file. */
@Internal
public interface ActionReader extends Closeable {
    /** Moves to the next action, parsing as little of it as possible. Returns its kind, or null at the end. */
    @Nullable ActionKind advance() throws IOException;

    /** Parses and returns the current action. */
    Action action() throws IOException;

    /** Returns the next action, or null at the end. */
    default @Nullable Action next() throws IOException {
        return advance() == null ? null : action();
    }

    /** Returns the size of the current add. This needs no further parsing. */
    long size();

    /** Returns the partition values of the current add, as described in {@link AddFile}. */
    @Nullable Map<String, @Nullable String> partitionValues() throws IOException;

    /** Returns the statistics of the current file action. */
    FileStatistics statistics() throws IOException;

    /**
     * Returns how many entries of any kind have been read. Stored state holds this number and the fingerprint, so their
     * meaning must not change.
     */
    long position();

    /** Returns a hash that almost certainly differs for a file with other adds up to the current position. */
    long fingerprint();
}
