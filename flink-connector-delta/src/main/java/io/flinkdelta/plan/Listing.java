package io.flinkdelta.plan;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The files of one snapshot or commit, in an order that is the same every time. Owned by one thread at a time. */
interface Listing extends Closeable {
    /**
     * What became of a file.
     *
     * @param fate null if it is not to be tallied
     * @param planned null if there is nothing to read
     * @param certainRows how many rows it is sure to give
     */
    record Entry(@Nullable Fate fate, @Nullable Planned planned, long certainRows) {
        static final Entry NOTHING = new Entry(null, null, 0);

        static Entry skipped(Fate fate) {
            return new Entry(fate, null, 0);
        }
    }

    /** Returns null at the end. */
    @Nullable Entry next() throws IOException;

    /** Fails if the entries so far must not be used after all. */
    default void verify() throws IOException {}

    /** Where it would resume. Not to be asked at the end. */
    Progress progress();
}
