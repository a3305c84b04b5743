package io.flinkdelta.log;

import io.flinkdelta.model.Action;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Streams the actions of one log file, in the file's order. Its errors name the file. */
interface ActionReader extends Closeable {

    /** Returns null at the end. */
    @Nullable Action next() throws IOException;

    /** Those of the file that was returned last. */
    FileStatistics statistics() throws IOException;

    /**
     * How many of the file's entries, of any kind, have been passed. Stored state holds this and
     * the fingerprint, so their meaning must not change.
     */
    long position();

    /** Differs, in all likelihood, for a file that has other adds up to the position. */
    long fingerprint();
}
