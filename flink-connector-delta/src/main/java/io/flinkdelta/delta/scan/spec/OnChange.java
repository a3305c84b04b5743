package io.flinkdelta.delta.scan.spec;

import java.util.Locale;
import org.apache.flink.annotation.Internal;

/** What a stream does with a commit that deletes or updates rows. Stored state holds the constants' names. */
@Internal
public enum OnChange {
    FAIL,
    IGNORE_DELETES,
    SKIP_COMMIT,
    RE_EMIT,
    CHANGELOG,
    CHANGE_FEED;

    /** Returns the option's value for this mode. Flink parses the option by this text. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether deleted rows are read, too. The other modes read added files alone. */
    public boolean readsDeletes() {
        return this == CHANGELOG || this == CHANGE_FEED;
    }
}
