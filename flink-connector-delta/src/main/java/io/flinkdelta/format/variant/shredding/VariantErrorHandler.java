package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.convert.MismatchListener;
import org.apache.flink.annotation.Internal;

/**
 * Is called for each Variant value that cannot be read as projected. Unless the handler throws, the value becomes NULL.
 */
@Internal
public interface VariantErrorHandler {
    /** Fails on every such value. */
    VariantErrorHandler FATAL = new VariantErrorHandler() {
        @Override
        public void mismatch(long row, String path, ColumnType declared, ValueCursor found) {
            throw new IllegalStateException("Row " + row + " has " + MismatchListener.describe(path, declared, found));
        }

        @Override
        public void damaged(long row, String path, FormatException cause) {
            throw cause;
        }

        @Override
        public void limitExceeded(long row, String path, LimitException cause) {
            throw cause;
        }
    };

    /** The cursor is valid only during the call. */
    void mismatch(long row, String path, ColumnType declared, ValueCursor found);

    void damaged(long row, String path, FormatException cause);

    void limitExceeded(long row, String path, LimitException cause);
}
