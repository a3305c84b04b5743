package io.flinkdelta.common.io;

import java.io.IOException;
import org.apache.flink.annotation.Internal;

/**
 * A file does not have the expected size. A status request has confirmed this, so the cause is not a broken connection.
 */
@Internal
public final class WrongSizeException extends IOException {
    private static final long serialVersionUID = 1L;

    public WrongSizeException(long actual, long expected) {
        super("the file has %d bytes, and %d were expected".formatted(actual, expected));
    }
}
