package io.flinkdelta.common.io;

import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** A file is not as long as its reader was told. The storage has confirmed that, so it is no connection that broke. */
@Internal
public final class WrongSizeException extends IOException {
    private static final long serialVersionUID = 1L;

    public WrongSizeException(long actual, long expected) {
        super("the file has %d bytes, and %d were expected".formatted(actual, expected));
    }
}
