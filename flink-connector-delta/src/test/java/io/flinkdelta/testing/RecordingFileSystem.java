package io.flinkdelta.testing;

import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalDataInputStream;
import org.apache.flink.core.fs.local.LocalFileSystem;

/** The local files under the scheme {@code recorded}, with a record of each operation. */
public final class RecordingFileSystem extends LocalFileSystem {
    private static final List<String> OPERATIONS = new CopyOnWriteArrayList<>();
    private static final List<Range> RANGES = new CopyOnWriteArrayList<>();
    private static volatile String failing = "";

    /** One read by position, which on an object store is one request. */
    public record Range(String file, long start, int length) {}

    /** Flink finds this as a service. */
    public static final class Factory implements FileSystemFactory {
        @Override
        public String getScheme() {
            return "recorded";
        }

        @Override
        public FileSystem create(URI uri) {
            return new RecordingFileSystem();
        }
    }

    /** Starts a new record. */
    public static DeltaTable watch(java.nio.file.Path table) {
        OPERATIONS.clear();
        RANGES.clear();
        failing = "";
        return Tables.open("recorded://" + table);
    }

    /** Such as "open 6.crc": versions are without their leading zeros. */
    public static List<String> operations() {
        return List.copyOf(OPERATIONS);
    }

    public static List<Range> ranges() {
        return List.copyOf(RANGES);
    }

    /** Makes one operation fail as it would in an outage. */
    public static void fail(String operation) {
        failing = operation;
    }

    private static void record(String verb, Path path) throws IOException {
        record(verb, path, true);
    }

    private static void record(String verb, Path path, boolean isListed) throws IOException {
        String operation = verb + " " + path.getName().replaceAll("(^|\\.)0{5,}(?=\\d)", "$1");
        if (isListed) {
            OPERATIONS.add(operation);
        }
        if (operation.equals(failing)) {
            throw new IOException("The storage is down");
        }
    }

    @Override
    public URI getUri() {
        return URI.create("recorded:///");
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        record("stat", path);
        return getSharedInstance().getFileStatus(path);
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        record("list", path);
        return getSharedInstance().listStatus(path);
    }

    @Override
    public FSDataInputStream open(Path path) throws IOException {
        record("open", path);
        return new LocalDataInputStream(pathToFile(path)) {
            @Override
            public int read(long position, ByteBuffer into) throws IOException {
                RANGES.add(new Range(path.getName(), position, into.remaining()));
                record("read", path, false);
                return super.read(position, into);
            }
        };
    }
}
