package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.delta.scan.spec.PlannedSlice;
import java.io.Closeable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Lists the files of one snapshot or commit, in the same order every time. Owned by one thread at a time. */
@Internal
public interface FileListing extends Closeable {
    /**
     * The result of planning one file.
     *
     * @param pruningResult null if the metrics should not count the file
     * @param planned null if there is nothing to read
     * @param guaranteedRows the number of rows that the file is certain to give, for LIMIT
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

    /** Fails if the entries so far are invalid, because the table was replaced while they were listed. */
    default void verify() throws IOException {}

    /** Returns the position from which the listing can resume. Do not call it after the end. */
    ListingProgress progress();
}
