package io.flinkdelta.delta.log.parse;

import io.flinkdelta.common.error.Limits;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Fails on a line that exceeds the limit for one action, before a parser has buffered all of it. */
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
