package io.flinkdelta.delta.scan;

import java.time.Instant;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;

/** A version of a table, as an option selects it. */
@Internal
public sealed interface VersionSelector {
    /** The option as the user typed it, for errors. */
    String option();

    /** Selects a version by its number. */
    record Version(long number, String option) implements VersionSelector {
        public Version {
            if (number < 0) {
                throw new IllegalArgumentException("Negative version: " + number);
            }
        }
    }

    /** Selects a version by its commit time. */
    record Time(Instant instant, String option) implements VersionSelector {}

    /** Selects the oldest commit that is still in the log. */
    record Earliest(String option) implements VersionSelector {}

    /** Selects the commit after the newest version. */
    record Latest(String option) implements VersionSelector {}

    /** Whether this is known to select a later version than the other, without reading the log. */
    default boolean isAfter(VersionSelector other) {
        return (this instanceof Version a && other instanceof Version b && a.number > b.number)
                || (this instanceof Time c && other instanceof Time d && c.instant.isAfter(d.instant));
    }

    default ValidationException contradicts(VersionSelector other) {
        return ScanOptions.contradiction(option(), other.option());
    }
}
