package io.flinkdelta.testing;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalFileSystem;

/** What Flink sees of a {@link FaultyStore}. */
final class FaultyFileSystem extends LocalFileSystem {
    private final URI root;

    FaultyFileSystem(URI uri) {
        root = uri.resolve("/");
    }

    @Override
    public URI getUri() {
        return root;
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        FaultyStore store = FaultyStore.of(root);
        store.begin("stat", path.toUri());
        return getSharedInstance()
                .getFileStatus(Path.fromLocalFile(store.local(path.toUri()).toFile()));
    }

    @Override
    public boolean exists(Path path) throws IOException {
        try {
            return getFileStatus(path) != null;
        } catch (FileNotFoundException e) {
            return false;
        }
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        FaultyStore store = FaultyStore.of(root);
        boolean isCut = store.begin("list", path.toUri());
        java.nio.file.Path folder = store.local(path.toUri());
        FileStatus[] all = Stream.of(getSharedInstance().listStatus(Path.fromLocalFile(folder.toFile())))
                .filter(entry -> store.isShown(folder.resolve(entry.getPath().getName())))
                .sorted(Comparator.comparing(entry -> entry.getPath().getName()))
                .toArray(FileStatus[]::new);
        return isCut ? Arrays.copyOf(all, (all.length + 1) / 2) : all;
    }

    @Override
    public FSDataInputStream open(Path path) throws IOException {
        FaultyStore store = FaultyStore.of(root);
        boolean isCut = store.begin("open", path.toUri());
        try {
            return new Reading(store, path.toUri(), Files.readAllBytes(store.local(path.toUri())), isCut);
        } catch (NoSuchFileException e) {
            throw new FileNotFoundException(path.toString());
        }
    }

    private static final class Reading extends FSDataInputStream {
        private final FaultyStore store;
        private final URI file;
        private final byte[] bytes;
        private final AtomicBoolean isClosed = new AtomicBoolean();
        private int position;
        private int end;

        Reading(FaultyStore store, URI file, byte[] bytes, boolean isCut) {
            this.store = store;
            this.file = file;
            this.bytes = bytes;
            end = isCut ? worstCut(bytes.length) : bytes.length;
            store.countStream(1);
        }

        /** Cuts before the last line if it can, because what is left of a commit then still parses. */
        private int worstCut(int wanted) {
            for (int at = wanted - 1; at > position; at--) {
                if (bytes[at - 1] == '\n') {
                    return at;
                }
            }
            return (position + wanted) / 2;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (store.begin("read", file) && position < end) {
                end = worstCut(Math.min(end, position + length));
            }
            if (position >= end) {
                return -1;
            }
            int count = Math.min(length, end - position);
            System.arraycopy(bytes, position, into, offset, count);
            position += count;
            return count;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public void seek(long to) {
            position = (int) to;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void close() {
            store.countStream(isClosed.getAndSet(true) ? 0 : -1);
        }
    }
}
