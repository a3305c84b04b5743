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
    DIFF,
    CHANGE_FEED;

    /** Returns the option's value for this mode. Flink parses the option by this text. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether deleted rows are read, too. The other modes read added files alone. */
    public boolean readsDeletes() {
        return isChangelog() || this == CHANGE_FEED;
    }

    /**
     * Whether the net changes of each commit are worked out from its files. A diff is a changelog whose rows are all
     * emitted as inserts.
     */
    public boolean isChangelog() {
        return this == CHANGELOG || this == DIFF;
    }
}
