package io.flinkdelta.plan;

import io.flinkdelta.filter.Skipper;
import io.flinkdelta.split.Request;

/**
 * The scan's filter, for all the bindings that planning meets.
 *
 * @param ofChanges tells which partitions the query reads. That decides what a commit does to a stream, so it does
 *     not depend on the options of skipping.
 */
record Skippers(Skipper ofFiles, Skipper ofChanges) implements AutoCloseable {
    /** Call it on a thread that sees the user's functions. */
    static Skippers of(Request request) {
        return new Skippers(request.newSkipper(), new Skipper(request.filter().condition(), true));
    }

    @Override
    public void close() {
        try (ofFiles) {
            ofChanges.close();
        }
    }
}
