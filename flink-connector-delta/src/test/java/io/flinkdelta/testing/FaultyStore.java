package io.flinkdelta.testing;

import io.flinkdelta.delta.table.DeltaTable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;

/**
 * A local folder as a bucket of the scheme {@code faulty}, whose operations go wrong as a test says. An operation is a
 * probe, a listing, an open or one read.
 */
public final class FaultyStore implements AutoCloseable {
    private static final Map<String, FaultyStore> BY_BUCKET = new ConcurrentHashMap<>();
    private static final AtomicInteger BUCKETS = new AtomicInteger();
    private static final Pattern VERSION = Pattern.compile("\\d{20}");

    private final String bucket = "bucket" + BUCKETS.incrementAndGet();
    private final AtomicInteger operations = new AtomicInteger();
    private final AtomicInteger openStreams = new AtomicInteger();
    private final Set<Thread> stalled = ConcurrentHashMap.newKeySet();
    private volatile Path folder;
    private volatile long newestShown = Long.MAX_VALUE;
    private volatile Plan plan = (number, operation) -> Fault.NONE;

    public enum Fault {
        NONE,
        FAIL,
        /** Fails with an unchecked exception, as the SDKs of object stores do. */
        CRASH,
        /** Blocks until the thread is interrupted. */
        STALL,
        /** A stream or a listing ends half way, without an error. A probe fails. */
        CUT
    }

    public interface Plan {
        /** Takes the operation's number, from 0, and text such as "read 00000000000000000003.json". */
        Fault at(int number, String operation);
    }

    /** Flink finds this as a service. */
    public static final class Factory implements FileSystemFactory {
        @Override
        public String getScheme() {
            return "faulty";
        }

        @Override
        public FileSystem create(URI uri) {
            return new FaultyFileSystem(uri);
        }
    }

    public FaultyStore(Path folder) {
        this.folder = folder;
        BY_BUCKET.put(bucket, this);
    }

    static FaultyStore of(URI uri) {
        return BY_BUCKET.get(uri.getAuthority().replaceFirst(".*@", ""));
    }

    /** Returns the folder's URI. */
    public String uri() {
        return "faulty://" + bucket + "/lake";
    }

    public DeltaTable open() {
        return Tables.open(uri());
    }

    /** Opens the table with no pause between the attempts of a request. */
    public DeltaTable open(int retries, Duration timeout) {
        return Tables.open(uri(), retries, timeout);
    }

    public FaultyStore follow(Plan next) {
        plan = next;
        return this;
    }

    /** Serves another folder's files from now on. Open streams are not affected. */
    public void become(Path other) {
        folder = other;
    }

    /** Hides the log files of later versions. */
    public void showUpTo(long version) {
        newestShown = version;
    }

    public int operations() {
        return operations.get();
    }

    public int openStreams() {
        return openStreams.get();
    }

    public int stalledThreads() {
        return stalled.size();
    }

    /** Returns whether the operation is to be cut short. Its errors quote the URI, as those of real file systems do. */
    boolean begin(String verb, URI file) throws IOException {
        String operation = verb + " " + file.getPath().substring(file.getPath().lastIndexOf('/') + 1);
        Fault fault = plan.at(operations.getAndIncrement(), operation);
        if (fault == Fault.STALL) {
            stall();
        } else if (fault == Fault.CRASH) {
            throw new IllegalStateException("The client for " + file.getAuthority() + " has crashed");
        } else if (fault == Fault.FAIL || (fault == Fault.CUT && verb.equals("stat"))) {
            throw new IOException("Connection reset by " + file);
        }
        return fault == Fault.CUT;
    }

    private void stall() throws InterruptedIOException {
        stalled.add(Thread.currentThread());
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            throw new InterruptedIOException("The stall has been interrupted");
        } finally {
            stalled.remove(Thread.currentThread());
        }
    }

    Path local(URI file) throws FileNotFoundException {
        Path local = folder.resolve(file.getPath().replaceFirst("^/lake/?", ""));
        if (!isShown(local) || !Files.exists(local)) {
            throw new FileNotFoundException(file.toString());
        }
        return local;
    }

    boolean isShown(Path file) {
        return !file.getParent().endsWith("_delta_log")
                || VERSION.matcher(file.getFileName().toString())
                        .results()
                        .allMatch(version -> Long.parseLong(version.group()) <= newestShown);
    }

    void countStream(int change) {
        openStreams.addAndGet(change);
    }

    @Override
    public void close() {
        BY_BUCKET.remove(bucket);
    }
}
