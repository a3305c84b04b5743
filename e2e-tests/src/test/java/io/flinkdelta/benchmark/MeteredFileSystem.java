package io.flinkdelta.benchmark;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FSDataInputStreamWrapper;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalFileSystem;

/**
 * The local files under the scheme {@code metered}. It counts the requests, and can delay each as an object store
 * would. Every data file whose name begins with {@code part-} is one file, so that a table can have a million.
 */
public final class MeteredFileSystem extends LocalFileSystem {
    static final String SHARED_FILE = "shared.parquet";
    static final AtomicLong REQUESTS = new AtomicLong();
    static volatile Duration latency = Duration.ZERO;

    /** Flink finds this as a service. */
    public static final class Factory implements FileSystemFactory {
        @Override
        public String getScheme() {
            return "metered";
        }

        @Override
        public FileSystem create(URI uri) {
            return new MeteredFileSystem();
        }
    }

    private static void request() {
        REQUESTS.incrementAndGet();
        Harness.pause(latency);
    }

    private static Path request(Path path) {
        request();
        return path.getName().startsWith("part-") ? new Path(path.getParent(), SHARED_FILE) : path;
    }

    @Override
    public URI getUri() {
        return URI.create("metered:///");
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return getSharedInstance().getFileStatus(request(path));
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        return getSharedInstance().listStatus(request(path));
    }

    @Override
    public FSDataInputStream open(Path path) throws IOException {
        return new FSDataInputStreamWrapper(super.open(request(path))) {
            private boolean isFirstRange = true;

            /** The delay of the open has covered the first range. */
            @Override
            public void seek(long position) throws IOException {
                if (!isFirstRange) {
                    request();
                }
                isFirstRange = false;
                super.seek(position);
            }
        };
    }
}
