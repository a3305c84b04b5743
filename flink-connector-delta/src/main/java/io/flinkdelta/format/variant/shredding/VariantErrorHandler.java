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
    /** Lets every such value be NULL. */
    VariantErrorHandler IGNORING = new VariantErrorHandler() {};

    /** Fails on every such value. */
    VariantErrorHandler FATAL = new VariantErrorHandler() {
        @Override
        public void mismatch(long row, String path, ColumnType declared, ValueCursor found) {
            throw new IllegalStateException("Row " + row + " has " + MismatchListener.describe(path, declared, found));
        }

        @Override
        public void undeclared(long row, String path) {
            throw new IllegalStateException("Row " + row + " has the undeclared " + path);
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
    default void mismatch(long row, String path, ColumnType declared, ValueCursor found) {}

    /** Is called instead of {@link #mismatch} for a call of {@code VARIANT_GET} that the scan evaluates. */
    default void failedCast(long row, String path, ColumnType declared, ValueCursor found) {
        mismatch(row, path, declared, found);
    }

    /** Is called in a lossless view for a key that its ROW lacks. */
    default void undeclared(long row, String path) {}

    default void damaged(long row, String path, FormatException cause) {}

    default void limitExceeded(long row, String path, LimitException cause) {}
}
