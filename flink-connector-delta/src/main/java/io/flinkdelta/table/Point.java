package io.flinkdelta.table;

import java.time.Instant;

/** A place in a table's history, as an option names it. */
sealed interface Point {

    /** A version by its number. */
    record Version(long number) implements Point {}

    /** The version of a time. */
    record Time(Instant instant) implements Point {}

    /** Whatever comes after the newest version. */
    record Latest() implements Point {}

    /** Whether this is known, without the log, to come after the other. */
    default boolean isAfter(Point other) {
        return (this instanceof Version a && other instanceof Version b && a.number > b.number)
                || (this instanceof Time c && other instanceof Time d && c.instant.isAfter(d.instant));
    }
}
