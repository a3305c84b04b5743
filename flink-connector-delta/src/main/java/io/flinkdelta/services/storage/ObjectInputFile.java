package io.flinkdelta.services.storage;

import io.flinkdelta.common.io.InputFile;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.WrongSizeException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/** Reads each byte range of an object with one request. */
final class ObjectInputFile implements InputFile {
    private final ObjectStoreFileIO io;
    private final Location file;
    private final AtomicLong bytesRead = new AtomicLong();

    ObjectInputFile(ObjectStoreFileIO io, Location file) {
        this.io = io;
        this.file = file;
    }

    @Override
    public byte[] read(long from, int length) throws IOException {
        if (length == 0) {
            return new byte[0];
        }
        ObjectRange range = io.read(file, from, length);
        if (range.bytes().length < length) {
            throw new WrongSizeException(range.objectSize(), from + length);
        }
        bytesRead.addAndGet(length);
        return range.bytes();
    }

    @Override
    public void read(long from, byte[] into, int offset, int length) throws IOException {
        // A request can outlive its timeout, so it must not write to the caller's array.
        System.arraycopy(read(from, length), 0, into, offset, length);
    }

    @Override
    public long bytesRead() {
        return bytesRead.get();
    }

    @Override
    public void close() {
        // No connection is held between two reads.
    }
}
