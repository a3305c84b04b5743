package io.flinkdelta.shredding;

import io.flinkdelta.convert.Mismatches;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.LimitException;
import io.flinkdelta.variant.Value;
import org.apache.flink.annotation.Internal;

/**
 * Hears of the values that a view cannot give. Unless it throws, they become NULL.
 */
@Internal
public interface Faults {
    /** Any such value ends the read. */
    Faults FATAL = new Faults() {
        @Override
        public void mismatch(long row, String path, ColumnType declared, Value found) {
            throw new IllegalStateException("Row " + row + " has " + Mismatches.describe(path, declared, found));
        }

        @Override
        public void damaged(long row, String path, FormatException cause) {
            throw cause;
        }

        @Override
        public void beyondLimit(long row, String path, LimitException cause) {
            throw cause;
        }
    };

    /** The cursor is valid only during the call. */
    void mismatch(long row, String path, ColumnType declared, Value found);

    void damaged(long row, String path, FormatException cause);

    void beyondLimit(long row, String path, LimitException cause);
}
