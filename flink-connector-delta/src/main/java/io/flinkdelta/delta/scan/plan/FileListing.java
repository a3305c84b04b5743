package io.flinkdelta.delta.scan.plan;

import java.io.Closeable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The files of one snapshot or commit, in an order that is the same every time. Owned by one thread at a time. */
@Internal
public interface FileListing extends Closeable {
    /**
     * What became of a file.
     *
     * @param pruningResult null if it is not to be tallied
     * @param planned null if there is nothing to read
     * @param guaranteedRows how many rows it is sure to give
     */
    record Entry(
            @Nullable FilePruningResult pruningResult,
            @Nullable PlannedSlice planned,
            long guaranteedRows) {
        public static final Entry NOTHING = new Entry(null, null, 0);

        static Entry skipped(FilePruningResult pruningResult) {
            return new Entry(pruningResult, null, 0);
        }
    }

    /** Returns null at the end. */
    @Nullable Entry next() throws IOException;

    /** Fails if the entries so far must not be used after all. */
    default void verify() throws IOException {}

    /** Where it would resume. Not to be asked at the end. */
    ListingProgress progress();
}
