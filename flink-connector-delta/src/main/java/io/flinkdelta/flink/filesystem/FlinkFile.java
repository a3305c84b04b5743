package io.flinkdelta.flink.filesystem;

import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.RequestRunner;
import io.flinkdelta.common.io.WrongSizeException;
import io.flinkdelta.flink.internals.S3Listing;
import io.flinkdelta.flink.internals.S3aFiles;
import java.io.EOFException;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file or folder on one of Flink's file systems. Each method makes one attempt, and {@link RequestRunner} repeats it.
 */
record FlinkFile(Location location) {
    private static final int LIST_ATTEMPTS = 10;
    private static final long LARGER_THAN_ANY_FILE = 1L << 50;

    private Path path() {
        return new Path(location.uri());
    }

    private java.nio.file.Path localPath() {
        return new File(location.path()).toPath();
    }

    @Nullable FileInfo status() throws IOException {
        if (location.isLocal()) {
            return LocalFiles.status(localPath());
        }
        Optional<FileInfo> direct = S3aFiles.status(path().getFileSystem(), path());
        if (direct != null) {
            return direct.orElse(null);
        }
        FileStatus status = remoteStatus();
        return status == null || status.isDir() ? null : toFileInfo(status);
    }

    boolean isFolder() throws IOException {
        if (location.isLocal()) {
            return LocalFiles.isFolder(localPath());
        } else if (location.isOnS3() && location.path().equals("/")) {
            // The native plugin cannot give the status of a bucket.
            return path().getFileSystem().listStatus(path()) != null;
        }
        FileStatus status = remoteStatus();
        return status != null && status.isDir();
    }

    private @Nullable FileStatus remoteStatus() throws IOException {
        try {
            return path().getFileSystem().getFileStatus(path());
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    List<FileInfo> listFiles(String after) throws IOException {
        if (location.isLocal()) {
            return LocalFiles.listFrom(localPath(), after);
        }
        List<FileInfo> tail = location.isOnS3() && !after.isEmpty()
                ? S3Listing.listFrom(path().getFileSystem(), path(), after)
                : null;
        return tail != null
                ? tail
                : entries()
                        .filter(entry -> !entry.isDir())
                        .map(FlinkFile::toFileInfo)
                        .toList();
    }

    List<String> listFolders() throws IOException {
        return entries()
                .filter(FileStatus::isDir)
                .map(entry -> entry.getPath().getName())
                .toList();
    }

    private Stream<FileStatus> entries() throws IOException {
        Path path = path();
        IOException failure = null;
        for (int attempt = 0; attempt < LIST_ATTEMPTS; attempt++) {
            try {
                FileStatus[] entries = path.getFileSystem().listStatus(path);
                if (entries != null) {
                    return Stream.of(entries);
                }
            } catch (FileNotFoundException e) {
                // A listing also fails in this way when a writer's temporary file vanishes during it.
                failure = e;
            }
            if (!path.getFileSystem().exists(path)) {
                return Stream.empty();
            }
        }
        throw new IOException("Cannot list " + path + ", although it exists", failure);
    }

    private static FileInfo toFileInfo(FileStatus status) {
        return new FileInfo(status.getPath().getName(), status.getLen(), status.getModificationTime());
    }

    /** Opens the file to read it from start to end. The size is not needed, so a file that has grown is read whole. */
    FSDataInputStream open() throws IOException {
        return open(LARGER_THAN_ANY_FILE, true);
    }

    /** The size is as in {@link FileIO#openRanges}. */
    FSDataInputStream openForRanges(long size) throws IOException {
        return open(size, false);
    }

    private FSDataInputStream open(long size, boolean isSequential) throws IOException {
        FSDataInputStream stream =
                location.isLocal() ? null : S3aFiles.open(path().getFileSystem(), path(), size, isSequential);
        return stream != null ? stream : path().getFileSystem().open(path());
    }

    /**
     * Finds out why a read failed, by asking for the file's status. Presto's plugin reports a missing file like any
     * other failure, and a broken connection can look like the end of the file.
     */
    IOException diagnose(Exception failure, long minSize, long maxSize) {
        IOException checked = failure instanceof IOException io ? io : new IOException(failure);
        if ((failure instanceof FileNotFoundException && !location.isLocal())
                || Thread.currentThread().isInterrupted()) {
            return checked;
        }
        try {
            FileInfo file = status();
            if (file == null) {
                return (IOException) new FileNotFoundException(path().toString()).initCause(failure);
            } else if (file.size() < minSize || file.size() > maxSize) {
                return new WrongSizeException(file.size(), minSize);
            }
        } catch (IOException e) {
            checked.addSuppressed(e);
        }
        // Java also reports a local file as not found when access is denied, or when too many files are open.
        return failure instanceof EOFException || failure instanceof FileNotFoundException
                ? new IOException("The storage has not given all of " + path(), failure)
                : checked;
    }
}
