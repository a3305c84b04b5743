package io.flinkdelta.services.storage;

import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.WrongSizeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Reads an object from start to end, one range after another. Owned by one thread. */
final class RangedInputStream extends InputStream {
    private static final int RANGE_BYTES = 4 << 20;

    private final ObjectStoreFileIO io;
    private final Location file;
    private long size;
    private long fetched;
    private ByteArrayInputStream range;

    /** Fails if there is no such file. The size may be {@link FileIO#UNKNOWN_SIZE}. */
    RangedInputStream(ObjectStoreFileIO io, Location file, long size) throws IOException {
        this.io = io;
        this.file = file;
        this.size = size;
        range = fetch();
    }

    private ByteArrayInputStream fetch() throws IOException {
        ObjectRange next = io.read(file, fetched, RANGE_BYTES);
        if (size != FileIO.UNKNOWN_SIZE && size != next.objectSize()) {
            throw new WrongSizeException(next.objectSize(), size);
        }
        size = next.objectSize();
        fetched += next.bytes().length;
        return new ByteArrayInputStream(next.bytes());
    }

    private ByteArrayInputStream current() throws IOException {
        if (range.available() == 0 && fetched < size) {
            range = fetch();
        }
        return range;
    }

    @Override
    public int read() throws IOException {
        return current().read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        return length == 0 ? 0 : current().read(into, offset, length);
    }
}
