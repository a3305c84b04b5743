package io.flinkdelta.format.parquet.encoding;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.vector.ValueVector;

/** Decodes BYTE_STREAM_SPLIT: the first byte of every value, then the second byte of each, and so on. */
final class ByteStreamSplitDecoder implements ValueDecoder {
    private final PhysicalType physical;
    private final byte[] data;
    private final int streamLength;
    private final ByteCursor firstStream;
    private byte[] plain = new byte[0];

    ByteStreamSplitDecoder(PhysicalType physical, ByteCursor page) {
        if (page.remaining() % physical.width() != 0) {
            throw new FormatException("a BYTE_STREAM_SPLIT page has streams of unequal length");
        }
        this.physical = physical;
        data = page.data();
        streamLength = page.remaining() / physical.width();
        firstStream = page.slice(streamLength);
    }

    @Override
    public void read(ValueVector into, int offset, int count) {
        int first = firstStream.take(count);
        int width = physical.width();
        if (plain.length < count * width) {
            plain = new byte[count * width];
        }
        for (int stream = 0; stream < width; stream++) {
            int from = first + stream * streamLength;
            for (int i = 0; i < count; i++) {
                plain[i * width + stream] = data[from + i];
            }
        }
        new PlainDecoder(physical, new ByteCursor(plain, 0, count * width)).read(into, offset, count);
    }

    @Override
    public void skip(int count) {
        firstStream.take(count);
    }
}
