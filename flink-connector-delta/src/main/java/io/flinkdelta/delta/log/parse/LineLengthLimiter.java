package io.flinkdelta.delta.log.parse;

import io.flinkdelta.common.error.Limits;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Passes on a file that has an action in each line, and refuses one that is too long before a parser holds all of it. */
final class LineLengthLimiter extends FilterInputStream {
    private long lineLength;

    LineLengthLimiter(InputStream file) {
        super(file);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = in.read(into, offset, length);
        int unended = 0;
        while (unended < count && into[offset + count - 1 - unended] != '\n') {
            unended++;
        }
        lineLength = unended < count ? unended : lineLength + unended;
        Limits.checkSize("an action", lineLength, Limits.ACTION_BYTES);
        return count;
    }
}
